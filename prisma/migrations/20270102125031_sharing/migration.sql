-- AlterTable
ALTER TABLE "Session" ADD COLUMN     "personal" BOOLEAN NOT NULL DEFAULT false,
ALTER COLUMN "idleAt" DROP NOT NULL;

-- AlterTable
ALTER TABLE "Lease" ADD COLUMN     "clean" BOOLEAN,
ADD COLUMN     "endedAt" TIMESTAMP(3),
ADD COLUMN     "releasedAt" TIMESTAMP(3),
ADD COLUMN     "startedAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP;

-- CreateTable
CREATE TABLE "Share" (
    "projectId" TEXT NOT NULL,
    "limit" INTEGER,
    "reserved" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "maxPriority" INTEGER NOT NULL DEFAULT 0,
    "servedAt" TIMESTAMP(3),
    "rescuedAt" TIMESTAMP(3),

    CONSTRAINT "Share_pkey" PRIMARY KEY ("projectId")
);

-- CreateIndex
CREATE INDEX "Session_projectId_ticket_idx" ON "Session"("projectId", "ticket");

-- CreateIndex
CREATE INDEX "Lease_deviceId_startedAt_idx" ON "Lease"("deviceId", "startedAt");

-- CreateIndex
CREATE INDEX "Lease_releasedAt_idx" ON "Lease"("releasedAt");

-- AddForeignKey
ALTER TABLE "Share" ADD CONSTRAINT "Share_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;
