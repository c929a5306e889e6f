-- DropTable
DROP TABLE "loopscope"."span_batches";

-- CreateTable
CREATE TABLE "loopscope"."span_packs" (
    "trace_id" UUID NOT NULL,
    "hash" BIGINT NOT NULL,
    "received_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "size_bytes" INTEGER NOT NULL,
    "packed" BYTEA NOT NULL,

    CONSTRAINT "span_packs_pkey" PRIMARY KEY ("trace_id","hash")
);

-- CreateTable
CREATE TABLE "loopscope"."summaries" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "trace_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "conversation_id" UUID,
    "agent_id" UUID,
    "project_id" UUID,
    "started_at" TIMESTAMPTZ(3) NOT NULL,
    "read_ms" DOUBLE PRECISION NOT NULL,
    "cost_usd" DOUBLE PRECISION,
    "duration_ms" REAL,
    "round_count" INTEGER NOT NULL,
    "input_tokens" INTEGER NOT NULL,
    "cached_tokens" INTEGER NOT NULL,
    "output_tokens" INTEGER NOT NULL,
    "team_wide" BOOLEAN NOT NULL,
    "status" TEXT NOT NULL,
    "channel" TEXT NOT NULL,
    "name" TEXT,
    "agent_name" TEXT,
    "reader_ids" UUID[],
    "models" TEXT[],
    "tools" TEXT[],
    "call_names" SMALLINT[],
    "call_ms" REAL[],
    "call_failed" BOOLEAN[],
    "by_model" JSONB,

    CONSTRAINT "summaries_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "loopscope"."collector_tokens" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "shared" BOOLEAN NOT NULL,
    "hash" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "collector_tokens_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "span_packs_received_at_idx" ON "loopscope"."span_packs" USING BRIN ("received_at");

-- CreateIndex
CREATE INDEX "summaries_team_id_started_at_idx" ON "loopscope"."summaries"("team_id", "started_at");

-- CreateIndex
CREATE INDEX "summaries_trace_id_idx" ON "loopscope"."summaries"("trace_id");

-- CreateIndex
CREATE INDEX "summaries_on_cards" ON "loopscope"."summaries"("team_id", "project_id") WHERE (project_id IS NOT NULL);

-- CreateIndex
CREATE INDEX "summaries_unended" ON "loopscope"."summaries"("status") WHERE (status = ANY (ARRAY['QUEUED'::text, 'RUNNING'::text, 'WAITING'::text]));

-- CreateIndex
CREATE UNIQUE INDEX "collector_tokens_hash_key" ON "loopscope"."collector_tokens"("hash");
