-- AlterTable
ALTER TABLE "Device" ADD COLUMN     "installTarget" JSONB;

-- AlterTable
ALTER TABLE "Run" ADD COLUMN     "refusedBy" TEXT[] DEFAULT ARRAY[]::TEXT[];

-- CreateTable
CREATE TABLE "Build" (
    "projectId" TEXT NOT NULL,
    "sha256" TEXT NOT NULL,
    "objectId" TEXT NOT NULL,
    "bytes" BIGINT NOT NULL,
    "facts" JSONB NOT NULL,
    "usedAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Build_pkey" PRIMARY KEY ("projectId","sha256")
);

-- AddForeignKey
ALTER TABLE "Build" ADD CONSTRAINT "Build_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;
