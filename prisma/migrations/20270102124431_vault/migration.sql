-- CreateEnum
CREATE TYPE "VaultKind" AS ENUM ('secret', 'account', 'passcode');

-- AlterTable
ALTER TABLE "Farm" ADD COLUMN     "vaultKeyId" TEXT;

-- CreateTable
CREATE TABLE "VaultEntry" (
    "projectId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" "VaultKind" NOT NULL,
    "apps" TEXT[],
    "devices" TEXT[],
    "sealed" TEXT NOT NULL,
    "updatedAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "VaultEntry_pkey" PRIMARY KEY ("projectId","name")
);

-- AddForeignKey
ALTER TABLE "VaultEntry" ADD CONSTRAINT "VaultEntry_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;
