-- CreateEnum
CREATE TYPE "Hold" AS ENUM ('drain', 'maintenance');

-- CreateEnum
CREATE TYPE "Departure" AS ENUM ('stopped', 'lost');

-- AlterTable
ALTER TABLE "Host" ADD COLUMN     "departure" "Departure",
ADD COLUMN     "hold" "Hold",
ADD COLUMN     "note" TEXT,
ADD COLUMN     "protocol" INTEGER,
ADD COLUMN     "removed" BOOLEAN NOT NULL DEFAULT false,
ADD COLUMN     "signingEndsAt" TIMESTAMP(3),
ADD COLUMN     "signingToldOf" TIMESTAMP(3),
ADD COLUMN     "version" TEXT;

-- AlterTable
ALTER TABLE "Device" ADD COLUMN     "battery" JSONB,
ADD COLUMN     "faultLeaseId" TEXT,
ADD COLUMN     "hardwareId" TEXT,
ADD COLUMN     "hold" "Hold",
ADD COLUMN     "note" TEXT,
ADD COLUMN     "quarantine" TEXT,
ADD COLUMN     "resting" TEXT,
ADD COLUMN     "retryAt" TIMESTAMP(3),
ADD COLUMN     "tending" TEXT,
ADD COLUMN     "tendingUntil" TIMESTAMP(3),
ADD COLUMN     "yieldsTo" TEXT;

-- CreateTable
CREATE TABLE "FleetEvent" (
    "id" BIGSERIAL NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "hostId" TEXT NOT NULL,
    "deviceId" TEXT,
    "type" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "by" TEXT,

    CONSTRAINT "FleetEvent_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "FleetEvent_hostId_deviceId_id_idx" ON "FleetEvent"("hostId", "deviceId", "id");

-- AddForeignKey
ALTER TABLE "FleetEvent" ADD CONSTRAINT "FleetEvent_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE CASCADE ON UPDATE CASCADE;
