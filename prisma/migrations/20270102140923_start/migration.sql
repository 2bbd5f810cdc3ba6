-- CreateEnum
CREATE TYPE "Hold" AS ENUM ('drain', 'maintenance');

-- CreateEnum
CREATE TYPE "Departure" AS ENUM ('stopped', 'lost');

-- CreateEnum
CREATE TYPE "Platform" AS ENUM ('ios', 'android');

-- CreateEnum
CREATE TYPE "DeviceKind" AS ENUM ('physical', 'simulator', 'emulator', 'virtual');

-- CreateEnum
CREATE TYPE "EnrolmentMode" AS ENUM ('dedicated', 'personal');

-- CreateEnum
CREATE TYPE "Right" AS ENUM ('view', 'use', 'admin', 'operate', 'approve', 'elicit', 'unattended', 'account', 'monitor', 'join', 'enrol', 'host', 'session');

-- CreateEnum
CREATE TYPE "Role" AS ENUM ('admin', 'member', 'viewer');

-- CreateEnum
CREATE TYPE "TokenKind" AS ENUM ('browser', 'cli', 'agent', 'personal', 'ci', 'monitor', 'join', 'host', 'session');

-- CreateEnum
CREATE TYPE "LinkPurpose" AS ENUM ('signIn', 'password', 'firstAdmin');

-- CreateEnum
CREATE TYPE "HoldKind" AS ENUM ('paused', 'halted');

-- CreateEnum
CREATE TYPE "ApprovalState" AS ENUM ('pending', 'allowed', 'used', 'declined');

-- CreateEnum
CREATE TYPE "RunVerdict" AS ENUM ('passed', 'flaky', 'failed', 'infra', 'cancelled');

-- CreateEnum
CREATE TYPE "AttemptState" AS ENUM ('queued', 'running', 'passed', 'flaky', 'failed', 'infra', 'cancelled', 'skipped');

-- CreateEnum
CREATE TYPE "SessionState" AS ENUM ('queued', 'active', 'ended', 'expired');

-- CreateEnum
CREATE TYPE "LeaseState" AS ENUM ('active', 'cleaning', 'released');

-- CreateEnum
CREATE TYPE "VaultKind" AS ENUM ('secret', 'account', 'passcode');

-- CreateTable
CREATE TABLE "AuditEntry" (
    "id" BIGSERIAL NOT NULL,
    "at" TIMESTAMP(3) NOT NULL,
    "projectId" TEXT,
    "actor" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "outcome" TEXT NOT NULL,
    "sessionId" TEXT,
    "runId" TEXT,
    "deviceId" TEXT,
    "details" TEXT NOT NULL,

    CONSTRAINT "AuditEntry_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Farm" (
    "id" TEXT NOT NULL,
    "sweptAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "sweptBy" TEXT,
    "sweptAlone" BOOLEAN NOT NULL DEFAULT false,
    "signingKey" TEXT NOT NULL DEFAULT (gen_random_uuid())::text,
    "vaultKeyId" TEXT,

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
    "departure" "Departure",
    "version" TEXT,
    "protocol" INTEGER,
    "hold" "Hold",
    "note" TEXT,
    "signingEndsAt" TIMESTAMP(3),
    "signingToldOf" TIMESTAMP(3),
    "removed" BOOLEAN NOT NULL DEFAULT false,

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
    "resting" TEXT,
    "quarantine" TEXT,
    "retryAt" TIMESTAMP(3),
    "faultLeaseId" TEXT,
    "battery" JSONB,
    "installTarget" JSONB,
    "hold" "Hold",
    "note" TEXT,
    "tending" TEXT,
    "tendingUntil" TIMESTAMP(3),
    "hardwareId" TEXT,
    "yieldsTo" TEXT,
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

-- CreateTable
CREATE TABLE "Project" (
    "id" TEXT NOT NULL,

    CONSTRAINT "Project_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "User" (
    "id" TEXT NOT NULL,
    "username" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "passwordHash" TEXT,
    "oidcId" TEXT,
    "isAdmin" BOOLEAN NOT NULL DEFAULT false,
    "isDisabled" BOOLEAN NOT NULL DEFAULT false,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "signedInAt" TIMESTAMP(3),

    CONSTRAINT "User_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Member" (
    "projectId" TEXT NOT NULL,
    "userId" TEXT NOT NULL,
    "role" "Role" NOT NULL,

    CONSTRAINT "Member_pkey" PRIMARY KEY ("projectId","userId")
);

-- CreateTable
CREATE TABLE "Token" (
    "hash" TEXT NOT NULL,
    "id" TEXT NOT NULL,
    "kind" "TokenKind" NOT NULL,
    "name" TEXT,
    "subject" TEXT NOT NULL,
    "rights" "Right"[],
    "projectId" TEXT,
    "userId" TEXT,
    "owner" TEXT NOT NULL,
    "parentHash" TEXT,
    "sessionId" TEXT,
    "hostId" TEXT,
    "copyId" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMP(3),
    "lastUsedAt" TIMESTAMP(3),

    CONSTRAINT "Token_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "Link" (
    "hash" TEXT NOT NULL,
    "purpose" "LinkPurpose" NOT NULL,
    "userId" TEXT,
    "madeBy" TEXT,
    "parentHash" TEXT,
    "verifierHash" TEXT,
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Link_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "RateLimit" (
    "key" TEXT NOT NULL,
    "points" INTEGER NOT NULL,
    "expire" TIMESTAMP(3),

    CONSTRAINT "RateLimit_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "SavedScript" (
    "projectId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 1,

    CONSTRAINT "SavedScript_pkey" PRIMARY KEY ("projectId","name")
);

-- CreateTable
CREATE TABLE "ScriptVersion" (
    "projectId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "source" TEXT NOT NULL,
    "app" JSONB,
    "steps" INTEGER NOT NULL,
    "savedBy" TEXT NOT NULL,
    "savedAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ScriptVersion_pkey" PRIMARY KEY ("projectId","name","version")
);

-- CreateTable
CREATE TABLE "Policy" (
    "projectId" TEXT NOT NULL,
    "document" TEXT NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 1,

    CONSTRAINT "Policy_pkey" PRIMARY KEY ("projectId")
);

-- CreateTable
CREATE TABLE "Approval" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "leaseId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "topic" TEXT NOT NULL,
    "action" TEXT NOT NULL,
    "reason" TEXT NOT NULL,
    "state" "ApprovalState" NOT NULL DEFAULT 'pending',
    "answeredBy" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "expiresAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Approval_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Reference" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "key" TEXT NOT NULL,
    "privateTo" TEXT,
    "script" TEXT NOT NULL,
    "app" TEXT NOT NULL,
    "variant" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "sha256" TEXT NOT NULL,
    "width" INTEGER NOT NULL,
    "height" INTEGER NOT NULL,
    "savedBy" TEXT NOT NULL,
    "savedAt" TIMESTAMP(3) NOT NULL,

    CONSTRAINT "Reference_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Run" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "owner" TEXT NOT NULL,
    "name" TEXT,
    "key" TEXT,
    "digest" TEXT,
    "isPrivate" BOOLEAN NOT NULL DEFAULT false,
    "plan" JSONB NOT NULL,
    "inputs" TEXT,
    "refusedBy" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "waitMs" INTEGER NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 1,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "verdict" "RunVerdict",
    "endedAt" TIMESTAMP(3),
    "finishedAt" TIMESTAMP(3),

    CONSTRAINT "Run_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "RunScript" (
    "runId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "content" TEXT NOT NULL,

    CONSTRAINT "RunScript_pkey" PRIMARY KEY ("runId","position")
);

-- CreateTable
CREATE TABLE "Attempt" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "position" INTEGER NOT NULL,
    "variant" INTEGER NOT NULL,
    "pool" INTEGER NOT NULL,
    "number" INTEGER NOT NULL DEFAULT 1,
    "retried" BOOLEAN NOT NULL DEFAULT false,
    "failures" INTEGER NOT NULL DEFAULT 0,
    "faults" INTEGER NOT NULL DEFAULT 0,
    "avoid" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "rank" INTEGER NOT NULL,
    "name" TEXT NOT NULL,
    "file" TEXT,
    "state" "AttemptState" NOT NULL DEFAULT 'queued',
    "reason" TEXT,
    "failure" TEXT,
    "leaseId" TEXT,
    "device" JSONB,
    "bootId" TEXT,
    "accepted" BOOLEAN NOT NULL DEFAULT false,
    "startedAt" TIMESTAMP(3),
    "durationMs" DOUBLE PRECISION,
    "revision" INTEGER NOT NULL DEFAULT 1,

    CONSTRAINT "Attempt_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Step" (
    "projectId" TEXT NOT NULL,
    "runId" TEXT NOT NULL,
    "attemptId" TEXT NOT NULL,
    "number" INTEGER NOT NULL,
    "hasFailed" BOOLEAN NOT NULL,
    "picture" TEXT,
    "result" TEXT NOT NULL,
    "revision" INTEGER NOT NULL,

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
    "personal" BOOLEAN NOT NULL DEFAULT false,
    "reason" TEXT,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "idleAt" TIMESTAMP(3),
    "claimed" BOOLEAN NOT NULL DEFAULT false,
    "endsAt" TIMESTAMP(3),
    "startedAt" TIMESTAMP(3),
    "endedAt" TIMESTAMP(3),
    "hold" "HoldKind",
    "holdReason" TEXT,
    "holdRevision" INTEGER NOT NULL DEFAULT 0,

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
    "startedAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "endedAt" TIMESTAMP(3),
    "releasedAt" TIMESTAMP(3),
    "clean" BOOLEAN,

    CONSTRAINT "Lease_pkey" PRIMARY KEY ("id")
);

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

-- CreateTable
CREATE TABLE "VaultEntry" (
    "projectId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "kind" "VaultKind" NOT NULL,
    "apps" TEXT[],
    "devices" TEXT[],
    "failedOn" TEXT[],
    "sealed" TEXT NOT NULL,
    "updatedAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "VaultEntry_pkey" PRIMARY KEY ("projectId","name")
);

-- CreateTable
CREATE TABLE "Webhook" (
    "id" TEXT NOT NULL,
    "projectId" TEXT NOT NULL,
    "url" TEXT NOT NULL,
    "events" TEXT[],
    "mayReachPrivate" BOOLEAN NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "Webhook_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "Delivery" (
    "id" TEXT NOT NULL,
    "webhookId" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "body" TEXT NOT NULL,
    "createdAt" TIMESTAMP(3) NOT NULL,
    "tries" INTEGER NOT NULL DEFAULT 0,
    "dueAt" TIMESTAMP(3),
    "deliveredAt" TIMESTAMP(3),
    "result" TEXT,

    CONSTRAINT "Delivery_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "AuditEntry_projectId_id_idx" ON "AuditEntry"("projectId", "id");

-- CreateIndex
CREATE INDEX "AuditEntry_sessionId_idx" ON "AuditEntry"("sessionId");

-- CreateIndex
CREATE INDEX "AuditEntry_at_idx" ON "AuditEntry"("at");

-- CreateIndex
CREATE UNIQUE INDEX "Host_name_key" ON "Host"("name");

-- CreateIndex
CREATE UNIQUE INDEX "Device_hostId_serial_key" ON "Device"("hostId", "serial");

-- CreateIndex
CREATE INDEX "FleetEvent_hostId_deviceId_id_idx" ON "FleetEvent"("hostId", "deviceId", "id");

-- CreateIndex
CREATE UNIQUE INDEX "User_username_key" ON "User"("username");

-- CreateIndex
CREATE UNIQUE INDEX "User_oidcId_key" ON "User"("oidcId");

-- CreateIndex
CREATE INDEX "Member_userId_idx" ON "Member"("userId");

-- CreateIndex
CREATE UNIQUE INDEX "Token_id_key" ON "Token"("id");

-- CreateIndex
CREATE INDEX "Token_sessionId_idx" ON "Token"("sessionId");

-- CreateIndex
CREATE INDEX "Token_parentHash_idx" ON "Token"("parentHash");

-- CreateIndex
CREATE INDEX "Token_userId_idx" ON "Token"("userId");

-- CreateIndex
CREATE INDEX "Token_kind_projectId_idx" ON "Token"("kind", "projectId");

-- CreateIndex
CREATE INDEX "Link_parentHash_idx" ON "Link"("parentHash");

-- CreateIndex
CREATE INDEX "Approval_leaseId_expiresAt_idx" ON "Approval"("leaseId", "expiresAt");

-- CreateIndex
CREATE INDEX "Approval_projectId_expiresAt_idx" ON "Approval"("projectId", "expiresAt");

-- CreateIndex
CREATE UNIQUE INDEX "Reference_projectId_key_key" ON "Reference"("projectId", "key");

-- CreateIndex
CREATE INDEX "Run_projectId_createdAt_idx" ON "Run"("projectId", "createdAt");

-- CreateIndex
CREATE INDEX "Run_finishedAt_idx" ON "Run"("finishedAt");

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

-- CreateIndex
CREATE INDEX "Step_picture_idx" ON "Step"("picture");

-- CreateIndex
CREATE INDEX "Session_state_ticket_idx" ON "Session"("state", "ticket");

-- CreateIndex
CREATE INDEX "Session_runId_ticket_idx" ON "Session"("runId", "ticket");

-- CreateIndex
CREATE INDEX "Session_projectId_ticket_idx" ON "Session"("projectId", "ticket");

-- CreateIndex
CREATE UNIQUE INDEX "Session_one_live_per_name" ON "Session"("projectId", "owner", "name") WHERE ("endedAt" IS NULL);

-- CreateIndex
CREATE UNIQUE INDEX "Session_one_live_per_lane" ON "Session"("runId", "lane") WHERE ("endedAt" IS NULL);

-- CreateIndex
CREATE INDEX "Lease_state_idx" ON "Lease"("state");

-- CreateIndex
CREATE INDEX "Lease_deviceId_startedAt_idx" ON "Lease"("deviceId", "startedAt");

-- CreateIndex
CREATE INDEX "Lease_releasedAt_idx" ON "Lease"("releasedAt");

-- CreateIndex
CREATE UNIQUE INDEX "Lease_one_live_per_device" ON "Lease"("deviceId") WHERE (state <> 'released');

-- CreateIndex
CREATE UNIQUE INDEX "Lease_sessionId_slot_key" ON "Lease"("sessionId", "slot");

-- CreateIndex
CREATE INDEX "Call_sessionId_id_idx" ON "Call"("sessionId", "id");

-- CreateIndex
CREATE INDEX "Upload_sessionId_idx" ON "Upload"("sessionId");

-- CreateIndex
CREATE INDEX "Webhook_projectId_idx" ON "Webhook"("projectId");

-- CreateIndex
CREATE INDEX "Delivery_dueAt_idx" ON "Delivery"("dueAt");

-- CreateIndex
CREATE INDEX "Delivery_webhookId_createdAt_idx" ON "Delivery"("webhookId", "createdAt");

-- AddForeignKey
ALTER TABLE "Journal" ADD CONSTRAINT "Journal_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Device" ADD CONSTRAINT "Device_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "FleetEvent" ADD CONSTRAINT "FleetEvent_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Member" ADD CONSTRAINT "Member_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Member" ADD CONSTRAINT "Member_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_parentHash_fkey" FOREIGN KEY ("parentHash") REFERENCES "Token"("hash") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Token" ADD CONSTRAINT "Token_hostId_fkey" FOREIGN KEY ("hostId") REFERENCES "Host"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Link" ADD CONSTRAINT "Link_userId_fkey" FOREIGN KEY ("userId") REFERENCES "User"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Link" ADD CONSTRAINT "Link_parentHash_fkey" FOREIGN KEY ("parentHash") REFERENCES "Token"("hash") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "SavedScript" ADD CONSTRAINT "SavedScript_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ScriptVersion" ADD CONSTRAINT "ScriptVersion_projectId_name_fkey" FOREIGN KEY ("projectId", "name") REFERENCES "SavedScript"("projectId", "name") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Policy" ADD CONSTRAINT "Policy_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Approval" ADD CONSTRAINT "Approval_leaseId_fkey" FOREIGN KEY ("leaseId") REFERENCES "Lease"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Reference" ADD CONSTRAINT "Reference_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Run" ADD CONSTRAINT "Run_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "RunScript" ADD CONSTRAINT "RunScript_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Attempt" ADD CONSTRAINT "Attempt_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Attempt" ADD CONSTRAINT "Attempt_leaseId_fkey" FOREIGN KEY ("leaseId") REFERENCES "Lease"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Step" ADD CONSTRAINT "Step_attemptId_fkey" FOREIGN KEY ("attemptId") REFERENCES "Attempt"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Session" ADD CONSTRAINT "Session_runId_fkey" FOREIGN KEY ("runId") REFERENCES "Run"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Lease" ADD CONSTRAINT "Lease_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Lease" ADD CONSTRAINT "Lease_deviceId_fkey" FOREIGN KEY ("deviceId") REFERENCES "Device"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Share" ADD CONSTRAINT "Share_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Call" ADD CONSTRAINT "Call_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Upload" ADD CONSTRAINT "Upload_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Upload" ADD CONSTRAINT "Upload_sessionId_fkey" FOREIGN KEY ("sessionId") REFERENCES "Session"("id") ON DELETE SET NULL ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Build" ADD CONSTRAINT "Build_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "VaultEntry" ADD CONSTRAINT "VaultEntry_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "Delivery" ADD CONSTRAINT "Delivery_webhookId_fkey" FOREIGN KEY ("webhookId") REFERENCES "Webhook"("id") ON DELETE CASCADE ON UPDATE CASCADE;
