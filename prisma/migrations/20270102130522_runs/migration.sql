-- CreateEnum
CREATE TYPE "RunVerdict" AS ENUM ('passed', 'flaky', 'failed', 'infra', 'cancelled');

-- AlterEnum
-- This migration adds more than one value to an enum.
-- With PostgreSQL versions 11 and earlier, this is not possible
-- in a single migration. This can be worked around by creating
-- multiple migrations, each migration adding only one value to
-- the enum.


ALTER TYPE "AttemptState" ADD VALUE 'flaky';
ALTER TYPE "AttemptState" ADD VALUE 'skipped';

-- DropForeignKey
ALTER TABLE "Attempt" DROP CONSTRAINT "Attempt_runId_fkey";

-- DropForeignKey
ALTER TABLE "Step" DROP CONSTRAINT "Step_attemptId_fkey";

-- DropIndex
DROP INDEX "Attempt_runId_position_key";

-- AlterTable
ALTER TABLE "Run" DROP COLUMN "selector",
ADD COLUMN     "digest" TEXT,
ADD COLUMN     "endedAt" TIMESTAMP(3),
ADD COLUMN     "inputs" TEXT,
ADD COLUMN     "isPrivate" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "key" TEXT,
ADD COLUMN     "name" TEXT,
ADD COLUMN     "plan" JSONB NOT NULL,
ADD COLUMN     "verdict" "RunVerdict";

-- AlterTable
ALTER TABLE "Attempt" DROP COLUMN "script",
DROP COLUMN "stepCount",
ADD COLUMN     "avoid" TEXT[] DEFAULT ARRAY[]::TEXT[],
ADD COLUMN     "device" JSONB,
ADD COLUMN     "failure" TEXT,
ADD COLUMN     "failures" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "faults" INTEGER NOT NULL DEFAULT 0,
ADD COLUMN     "number" INTEGER NOT NULL DEFAULT 1,
ADD COLUMN     "pool" INTEGER NOT NULL,
ADD COLUMN     "rank" INTEGER NOT NULL,
ADD COLUMN     "retried" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "revision" INTEGER NOT NULL DEFAULT 1,
ADD COLUMN     "startedAt" TIMESTAMP(3),
ADD COLUMN     "variant" INTEGER NOT NULL;

-- AlterTable
ALTER TABLE "Step" ADD COLUMN     "hasFailed" BOOLEAN NOT NULL,
ADD COLUMN     "revision" INTEGER NOT NULL,
ADD COLUMN     "runId" TEXT NOT NULL;

-- CreateTable
CREATE TABLE "RunScript" (
    "runId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "content" TEXT NOT NULL,

    CONSTRAINT "RunScript_pkey" PRIMARY KEY ("runId","position")
);

-- CreateIndex
CREATE UNIQUE INDEX "Run_projectId_owner_key_key" ON "Run"("projectId", "owner", "key");

-- CreateIndex
CREATE INDEX "Attempt_runId_state_pool_rank_idx" ON "Attempt"("runId", "state", "pool", "rank");

-- CreateIndex
CREATE INDEX "Attempt_runId_revision_idx" ON "Attempt"("runId", "revision");

-- CreateIndex
CREATE INDEX "Attempt_leaseId_state_idx" ON "Attempt"("leaseId", "state");

-- CreateIndex
CREATE INDEX "Attempt_projectId_name_startedAt_idx" ON "Attempt"("projectId", "name", "startedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Attempt_runId_position_variant_number_key" ON "Attempt"("runId", "position", "variant", "number");

-- CreateIndex
CREATE INDEX "Step_runId_revision_idx" ON "Step"("runId", "revision");

-- AddForeignKey
ALTER TABLE "RunScript" ADD CONSTRAINT "RunScript_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Attempt" ADD CONSTRAINT "Attempt_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Step" ADD CONSTRAINT "Step_attemptId_fkey" FOREIGN KEY ("attemptId") REFERENCES "Attempt"("id") ON DELETE CASCADE ON UPDATE CASCADE;
