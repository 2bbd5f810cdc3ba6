-- CreateEnum
CREATE TYPE "Platform" AS ENUM ('ios', 'android');

-- CreateEnum
CREATE TYPE "DeviceKind" AS ENUM ('physical', 'simulator', 'emulator', 'virtual');

-- CreateEnum
CREATE TYPE "EnrolmentMode" AS ENUM ('dedicated', 'personal');

-- CreateEnum
CREATE TYPE "Right" AS ENUM ('view', 'use', 'admin', 'operate', 'approve', 'elicit', 'unattended', 'join', 'enrol', 'host', 'session');

-- CreateEnum
CREATE TYPE "AttemptState" AS ENUM ('queued', 'running', 'passed', 'failed', 'infra', 'cancelled');

-- CreateEnum
CREATE TYPE "SessionState" AS ENUM ('queued', 'active', 'ended', 'expired');

-- CreateEnum
CREATE TYPE "LeaseState" AS ENUM ('active', 'cleaning', 'released');

-- CreateTable
CREATE TABLE "Farm" (
    "id" TEXT NOT NULL,
    "sweptAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "sweptBy" TEXT,
    "sweptAlone" BOOLEAN NOT NULL DEFAULT false,
    "signingKey" TEXT NOT NULL DEFAULT (gen_random_uuid())::text,

    CONSTRAINT "Farm_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Host" (
    "id" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "copyId" TEXT,
    "linkId" TEXT,
    "bootId" TEXT,
    "linkedAt" TIMESTAMP(3),
    "lostAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Host_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Journal" (
    "hostId" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "storedUpTo" BIGINT NOT NULL,

    CONSTRAINT "Journal_pkey" PRIMARY KEY ("hostId","id")
);

-- CreateTable
CREATE TABLE "Device" (
    "id" TEXT NOT NULL,
    "rank" SERIAL NOT NULL,
    "hostId" TEXT NOT NULL,
    "serial" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "platform" "Platform" NOT NULL,
    "kind" "DeviceKind" NOT NULL,
    "model" TEXT,
    "osVersion" TEXT,
    "tags" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "fault" TEXT,
    "preparing" BOOLEAN NOT NULL DEFAULT false,
    "lostAt" TIMESTAMP(3),
    "removed" BOOLEAN NOT NULL DEFAULT false,
    "mode" "EnrolmentMode",
    "apps" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "owner" TEXT,
    "hostEnrolment" TEXT,
    "epoch" INTEGER NOT NULL DEFAULT 0,
    "revokedEpoch" INTEGER NOT NULL DEFAULT 0,

    CONSTRAINT "Device_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Project" (
    "id" TEXT NOT NULL,

    CONSTRAINT "Project_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Token" (
    "hash" TEXT NOT NULL,
    "subject" TEXT NOT NULL,
    "rights" "Right"[],
    "projectId" TEXT NOT NULL,
    "sessionId" TEXT,
    "hostId" TEXT,
    "copyId" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Token_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "owner" TEXT NOT NULL,
    "selector" JSONB NOT NULL,
    "waitMs" INTEGER NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "finishedAt" TIMESTAMP(3),

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Attempt" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "file" TEXT,
    "stepCount" INTEGER NOT NULL,
    "script" TEXT,
    "state" "AttemptState" NOT NULL DEFAULT 'queued',
    "reason" TEXT,
    "leaseId" TEXT,
    "bootId" TEXT,
    "accepted" BOOLEAN NOT NULL DEFAULT false,
    "durationMs" DOUBLE PRECISION,

    CONSTRAINT "Attempt_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Step" (
    "projectId" TEXT NOT NULL,
    "attemptId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "picture" TEXT,
    "result" TEXT NOT NULL,

    CONSTRAINT "Step_pkey" PRIMARY KEY ("attemptId","number")
);

-- CreateTable
CREATE TABLE "Session" (
    "id" TEXT NOT NULL,
    "ticket" BIGSERIAL NOT NULL,
    "projectId" TEXT NOT NULL,
    "owner" TEXT NOT NULL,
    "name" TEXT,
    "runId" TEXT,
    "lane" INTEGER NOT NULL DEFAULT 0,
    "priority" INTEGER NOT NULL DEFAULT 0,
    "avoid" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "selectors" JSONB NOT NULL,
    "apps" TEXT[],
    "state" "SessionState" NOT NULL DEFAULT 'queued',
    "reason" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "idleAt" TIMESTAMP(3) NOT NULL,
    "claimed" BOOLEAN NOT NULL DEFAULT false,
    "endsAt" TIMESTAMP(3),
    "endedAt" TIMESTAMP(3),

    CONSTRAINT "Session_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Lease" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "sessionId" TEXT NOT NULL,
    "slot" INTEGER NOT NULL,
    "deviceId" TEXT NOT NULL,
    "epoch" INTEGER NOT NULL,
    "apps" TEXT[],
    "state" "LeaseState" NOT NULL DEFAULT 'active',
    "refusal" TEXT,

    CONSTRAINT "Lease_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Call" (
    "id" BIGSERIAL NOT NULL,
    "projectId" TEXT NOT NULL,
    "sessionId" TEXT NOT NULL,
    "entry" TEXT NOT NULL,

    CONSTRAINT "Call_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Upload" (
    "projectId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "sessionId" TEXT,
    "objectId" TEXT NOT NULL,
    "sha256" TEXT NOT NULL,
    "bytes" BIGINT NOT NULL,
    "uploadedAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Upload_pkey" PRIMARY KEY ("projectId","name")
);

-- CreateIndex
CREATE UNIQUE INDEX "Host_name_key" ON "Host"("name");

-- CreateIndex
CREATE UNIQUE INDEX "Device_hostId_serial_key" ON "Device"("hostId", "serial");

-- CreateIndex
CREATE INDEX "Token_sessionId_idx" ON "Token"("sessionId");

-- CreateIndex
CREATE INDEX "Run_projectId_createdAt_idx" ON "Run"("projectId", "createdAt");

-- CreateIndex
CREATE INDEX "Run_finishedAt_idx" ON "Run"("finishedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Attempt_runId_position_key" ON "Attempt"("runId", "position");

-- CreateIndex
CREATE INDEX "Step_picture_idx" ON "Step"("picture");

-- CreateIndex
CREATE INDEX "Session_state_ticket_idx" ON "Session"("state", "ticket");

-- CreateIndex
CREATE INDEX "Session_runId_ticket_idx" ON "Session"("runId", "ticket");

-- CreateIndex
CREATE UNIQUE INDEX "Session_one_live_per_name" ON "Session"("projectId", "owner", "name") WHERE ("endedAt" IS NULL);

-- CreateIndex
CREATE UNIQUE INDEX "Session_one_live_per_lane" ON "Session"("runId", "lane") WHERE ("endedAt" IS NULL);

-- CreateIndex
CREATE INDEX "Lease_state_idx" ON "Lease"("state");

-- CreateIndex
CREATE UNIQUE INDEX "Lease_one_live_per_device" ON "Lease"("deviceId") WHERE (state <> 'released');

-- CreateIndex
CREATE UNIQUE INDEX "Lease_sessionId_slot_key" ON "Lease"("sessionId", "slot");

-- CreateIndex
CREATE INDEX "Call_sessionId_id_idx" ON "Call"("sessionId", "id");

-- CreateIndex
CREATE INDEX "Upload_sessionId_idx" ON "Upload"("sessionId");

-- AddForeignKey
ALTER TABLE "Journal" ADD CONSTRAINT "Journal_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Device" ADD CONSTRAINT "Device_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Attempt" ADD CONSTRAINT "Attempt_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Attempt" ADD CONSTRAINT "Attempt_leaseId_fkey" FOREIGN KEY ("leaseId") REFERENCES "Lease"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Step" ADD CONSTRAINT "Step_attemptId_fkey" FOREIGN KEY ("attemptId") REFERENCES "Attempt"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Lease" ADD CONSTRAINT "Lease_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Lease" ADD CONSTRAINT "Lease_deviceId_fkey" FOREIGN KEY ("deviceId") REFERENCES "Device"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Call" ADD CONSTRAINT "Call_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Upload" ADD CONSTRAINT "Upload_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Upload" ADD CONSTRAINT "Upload_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session"("id") ON DELETE SET NULL ON UPDATE CASCADE;
