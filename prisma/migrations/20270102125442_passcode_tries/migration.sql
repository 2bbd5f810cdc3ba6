-- AlterTable
ALTER TABLE "VaultEntry" ADD COLUMN     "failedOn" TEXT[];
