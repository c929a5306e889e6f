-- CreateEnum
CREATE TYPE "tools"."approval_status" AS ENUM ('PENDING', 'APPROVED', 'REFUSED', 'EXPIRED', 'WITHDRAWN');

-- CreateTable
CREATE TABLE "tools"."changes" (
    "id" UUID NOT NULL,
    "seq" BIGSERIAL NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "agent_id" UUID,
    "run_id" UUID,
    "root_cause_id" UUID,
    "tool_call_id" TEXT,
    "channel" TEXT NOT NULL,
    "entity_type" TEXT NOT NULL,
    "entity_id" UUID NOT NULL,
    "scope_id" UUID,
    "action" TEXT NOT NULL,
    "label" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "fields" JSONB NOT NULL,
    "incidental" BOOLEAN NOT NULL DEFAULT false,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "published_at" TIMESTAMPTZ(3),

    CONSTRAINT "changes_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tools"."receipts" (
    "team_id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "request" TEXT NOT NULL,
    "output" JSON NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "receipts_pkey" PRIMARY KEY ("team_id","key")
);

-- CreateTable
CREATE TABLE "tools"."approvals" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "request" TEXT NOT NULL,
    "run_id" UUID,
    "actor" JSONB NOT NULL,
    "tool" TEXT NOT NULL,
    "input" JSON NOT NULL,
    "description" TEXT NOT NULL,
    "status" "tools"."approval_status" NOT NULL DEFAULT 'PENDING',
    "reason" TEXT,
    "version" INTEGER NOT NULL DEFAULT 1,
    "expires_at" TIMESTAMPTZ(3) NOT NULL,
    "used_at" TIMESTAMPTZ(3),

    CONSTRAINT "approvals_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tools"."claims" (
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "request" TEXT NOT NULL,
    "outcome" JSON,
    "alive_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "claims_pkey" PRIMARY KEY ("team_id","user_id","key")
);

-- CreateIndex
CREATE INDEX "changes_published_at_seq_idx" ON "tools"."changes"("published_at", "seq");

-- CreateIndex
CREATE INDEX "approvals_run_id_idx" ON "tools"."approvals"("run_id");

-- CreateIndex
CREATE INDEX "approvals_status_expires_at_idx" ON "tools"."approvals"("status", "expires_at");

-- CreateIndex
CREATE UNIQUE INDEX "approvals_team_id_user_id_key_key" ON "tools"."approvals"("team_id", "user_id", "key");
