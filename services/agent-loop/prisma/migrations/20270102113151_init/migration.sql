-- CreateEnum
CREATE TYPE "agent_loop"."tool_schemas" AS ENUM ('FULL', 'BRIEF');

-- CreateEnum
CREATE TYPE "agent_loop"."author_kind" AS ENUM ('PERSON', 'AGENT', 'SYSTEM');

-- CreateEnum
CREATE TYPE "agent_loop"."run_status" AS ENUM ('QUEUED', 'RUNNING', 'WAITING', 'DONE', 'FAILED', 'CANCELLED');

-- CreateEnum
CREATE TYPE "agent_loop"."budget_scope" AS ENUM ('TEAM', 'PERSON', 'AGENT');

-- CreateEnum
CREATE TYPE "agent_loop"."budget_period" AS ENUM ('DAY', 'MONTH');

-- CreateTable
CREATE TABLE "agent_loop"."agents" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "created_by" UUID,
    "is_assistant" BOOLEAN NOT NULL DEFAULT false,
    "handle" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "instructions" TEXT NOT NULL,
    "model_id" UUID,
    "all_tools" BOOLEAN NOT NULL DEFAULT true,
    "tools" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "tool_schemas" "agent_loop"."tool_schemas" NOT NULL DEFAULT 'FULL',
    "limits" JSONB NOT NULL DEFAULT '{}',
    "retired_at" TIMESTAMPTZ(3),

    CONSTRAINT "agents_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "agent_loop"."conversations" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "owner_id" UUID NOT NULL,
    "title" TEXT NOT NULL,
    "untitled" BOOLEAN NOT NULL,
    "agent_ids" UUID[],
    "model_id" UUID,
    "head_id" UUID,
    "last_seq" INTEGER NOT NULL DEFAULT 0,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "conversations_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "agent_loop"."members" (
    "conversation_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "pinned" BOOLEAN NOT NULL DEFAULT false,
    "archived" BOOLEAN NOT NULL DEFAULT false,

    CONSTRAINT "members_pkey" PRIMARY KEY ("conversation_id","user_id")
);

-- CreateTable
CREATE TABLE "agent_loop"."messages" (
    "id" UUID NOT NULL,
    "conversation_id" UUID NOT NULL,
    "parent_id" UUID,
    "seq" INTEGER NOT NULL,
    "on_branch" BOOLEAN NOT NULL DEFAULT true,
    "author_kind" "agent_loop"."author_kind" NOT NULL,
    "author_id" UUID,
    "text" TEXT NOT NULL,
    "file_ids" UUID[] DEFAULT ARRAY[]::UUID[],
    "viewing" JSONB NOT NULL DEFAULT '[]',
    "run_id" UUID,
    "imported_id" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "messages_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "agent_loop"."runs" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "conversation_id" UUID NOT NULL,
    "agent_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "channel" TEXT NOT NULL,
    "root_cause_id" UUID NOT NULL,
    "traceparent" TEXT NOT NULL,
    "prompt" TEXT NOT NULL,
    "audience" UUID[],
    "team_wide" BOOLEAN NOT NULL DEFAULT false,
    "project_id" UUID,
    "schedule_id" UUID,
    "report_at" TIMESTAMPTZ(3),
    "question" JSONB,
    "seq" INTEGER NOT NULL,
    "last_message_id" UUID NOT NULL,
    "previous_id" UUID,
    "compacted" BOOLEAN NOT NULL DEFAULT false,
    "status" "agent_loop"."run_status" NOT NULL DEFAULT 'QUEUED',
    "fence" INTEGER NOT NULL DEFAULT 0,
    "due_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "nudges" INTEGER NOT NULL DEFAULT 0,
    "step_count" INTEGER NOT NULL DEFAULT 0,
    "round_count" INTEGER NOT NULL DEFAULT 0,
    "model" TEXT,
    "input_tokens" INTEGER NOT NULL DEFAULT 0,
    "cached_tokens" INTEGER NOT NULL DEFAULT 0,
    "output_tokens" INTEGER NOT NULL DEFAULT 0,
    "cost_usd" DOUBLE PRECISION,
    "undone" BOOLEAN NOT NULL DEFAULT false,
    "undo_seq" INTEGER,
    "answer" TEXT,
    "problem" TEXT,
    "problem_code" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "started_at" TIMESTAMPTZ(3),
    "ended_at" TIMESTAMPTZ(3),

    CONSTRAINT "runs_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "agent_loop"."steps" (
    "run_id" UUID NOT NULL,
    "index" INTEGER NOT NULL,
    "body" TEXT NOT NULL,
    "whole" TEXT,

    CONSTRAINT "steps_pkey" PRIMARY KEY ("run_id","index")
);

-- CreateTable
CREATE TABLE "agent_loop"."setups" (
    "hash" TEXT NOT NULL,
    "body" TEXT NOT NULL,

    CONSTRAINT "setups_pkey" PRIMARY KEY ("hash")
);

-- CreateTable
CREATE TABLE "agent_loop"."spends" (
    "run_id" UUID NOT NULL,
    "day" DATE NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "agent_id" UUID NOT NULL,
    "input_tokens" INTEGER NOT NULL,
    "cached_tokens" INTEGER NOT NULL,
    "output_tokens" INTEGER NOT NULL,
    "cost_usd" DOUBLE PRECISION NOT NULL,

    CONSTRAINT "spends_pkey" PRIMARY KEY ("run_id","day")
);

-- CreateTable
CREATE TABLE "agent_loop"."budgets" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "scope" "agent_loop"."budget_scope" NOT NULL,
    "subject_id" UUID NOT NULL,
    "period" "agent_loop"."budget_period" NOT NULL,
    "max_tokens" DOUBLE PRECISION,
    "max_cost_usd" DOUBLE PRECISION,

    CONSTRAINT "budgets_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE UNIQUE INDEX "agents_team_id_handle_key" ON "agent_loop"."agents"("team_id", "handle") WHERE (retired_at IS NULL);

-- CreateIndex
CREATE UNIQUE INDEX "agents_one_assistant" ON "agent_loop"."agents"("team_id") WHERE (is_assistant);

-- CreateIndex
CREATE INDEX "members_user_id_idx" ON "agent_loop"."members"("user_id");

-- CreateIndex
CREATE INDEX "messages_conversation_id_parent_id_idx" ON "agent_loop"."messages"("conversation_id", "parent_id");

-- CreateIndex
CREATE INDEX "messages_run_id_idx" ON "agent_loop"."messages"("run_id");

-- CreateIndex
CREATE UNIQUE INDEX "messages_conversation_id_seq_key" ON "agent_loop"."messages"("conversation_id", "seq");

-- CreateIndex
CREATE INDEX "runs_conversation_id_agent_id_seq_idx" ON "agent_loop"."runs"("conversation_id", "agent_id", "seq");

-- CreateIndex
CREATE INDEX "runs_team_id_id_idx" ON "agent_loop"."runs"("team_id", "id");

-- CreateIndex
CREATE INDEX "runs_active_in_conversation" ON "agent_loop"."runs"("conversation_id") WHERE (ended_at IS NULL);

-- CreateIndex
CREATE INDEX "runs_active_for_person" ON "agent_loop"."runs"("user_id") WHERE (ended_at IS NULL);

-- CreateIndex
CREATE INDEX "runs_on_cards" ON "agent_loop"."runs"("team_id", "project_id") WHERE (project_id IS NOT NULL);

-- CreateIndex
CREATE INDEX "runs_to_report" ON "agent_loop"."runs"("report_at") WHERE (report_at IS NOT NULL);

-- CreateIndex
CREATE INDEX "spends_team_id_day_idx" ON "agent_loop"."spends"("team_id", "day");

-- CreateIndex
CREATE UNIQUE INDEX "budgets_team_id_subject_id_period_key" ON "agent_loop"."budgets"("team_id", "subject_id", "period");

-- AddForeignKey
ALTER TABLE "agent_loop"."members" ADD CONSTRAINT "members_conversation_id_fkey" FOREIGN KEY ("conversation_id") REFERENCES "agent_loop"."conversations"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "agent_loop"."messages" ADD CONSTRAINT "messages_conversation_id_fkey" FOREIGN KEY ("conversation_id") REFERENCES "agent_loop"."conversations"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "agent_loop"."runs" ADD CONSTRAINT "runs_conversation_id_fkey" FOREIGN KEY ("conversation_id") REFERENCES "agent_loop"."conversations"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "agent_loop"."runs" ADD CONSTRAINT "runs_agent_id_fkey" FOREIGN KEY ("agent_id") REFERENCES "agent_loop"."agents"("id") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "agent_loop"."steps" ADD CONSTRAINT "steps_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "agent_loop"."runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;
