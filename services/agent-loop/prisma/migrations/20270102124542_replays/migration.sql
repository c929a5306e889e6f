-- CreateTable
CREATE TABLE "agent_loop"."replays" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "run_id" UUID NOT NULL,
    "from_round" INTEGER NOT NULL,
    "cut" INTEGER NOT NULL,
    "model_id" UUID,
    "instructions" TEXT,
    "message" TEXT,
    "setup" TEXT,
    "status" "agent_loop"."run_status" NOT NULL DEFAULT 'QUEUED',
    "fence" INTEGER NOT NULL DEFAULT 0,
    "due_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "model" TEXT,
    "input_tokens" INTEGER NOT NULL DEFAULT 0,
    "cached_tokens" INTEGER NOT NULL DEFAULT 0,
    "output_tokens" INTEGER NOT NULL DEFAULT 0,
    "cost_usd" DOUBLE PRECISION,
    "problem" TEXT,
    "divergence" JSONB,
    "rehearsal_id" UUID,
    "expectations" TEXT,
    "checks" JSONB NOT NULL DEFAULT '[]',
    "passed" BOOLEAN,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "ended_at" TIMESTAMPTZ(3),

    CONSTRAINT "replays_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "agent_loop"."replay_steps" (
    "replay_id" UUID NOT NULL,
    "index" INTEGER NOT NULL,
    "body" TEXT NOT NULL,

    CONSTRAINT "replay_steps_pkey" PRIMARY KEY ("replay_id","index")
);

-- CreateTable
CREATE TABLE "agent_loop"."test_sets" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "test_sets_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "agent_loop"."test_cases" (
    "id" UUID NOT NULL,
    "set_id" UUID NOT NULL,
    "run_id" UUID NOT NULL,
    "expectations" TEXT NOT NULL,

    CONSTRAINT "test_cases_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "agent_loop"."rehearsals" (
    "id" UUID NOT NULL,
    "set_id" UUID NOT NULL,
    "model" TEXT,
    "instructions" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "rehearsals_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "replays_run_id_idx" ON "agent_loop"."replays"("run_id");

-- CreateIndex
CREATE INDEX "replays_rehearsal_id_idx" ON "agent_loop"."replays"("rehearsal_id");

-- CreateIndex
CREATE INDEX "replays_active" ON "agent_loop"."replays"("user_id") WHERE (ended_at IS NULL);

-- CreateIndex
CREATE INDEX "test_sets_team_id_user_id_idx" ON "agent_loop"."test_sets"("team_id", "user_id");

-- CreateIndex
CREATE INDEX "test_cases_run_id_idx" ON "agent_loop"."test_cases"("run_id");

-- CreateIndex
CREATE UNIQUE INDEX "test_cases_set_id_run_id_key" ON "agent_loop"."test_cases"("set_id", "run_id");

-- CreateIndex
CREATE INDEX "rehearsals_set_id_idx" ON "agent_loop"."rehearsals"("set_id");

-- AddForeignKey
ALTER TABLE "agent_loop"."replays" ADD CONSTRAINT "replays_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "agent_loop"."runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "agent_loop"."replays" ADD CONSTRAINT "replays_rehearsal_id_fkey" FOREIGN KEY ("rehearsal_id") REFERENCES "agent_loop"."rehearsals"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "agent_loop"."replay_steps" ADD CONSTRAINT "replay_steps_replay_id_fkey" FOREIGN KEY ("replay_id") REFERENCES "agent_loop"."replays"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "agent_loop"."test_cases" ADD CONSTRAINT "test_cases_set_id_fkey" FOREIGN KEY ("set_id") REFERENCES "agent_loop"."test_sets"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "agent_loop"."test_cases" ADD CONSTRAINT "test_cases_run_id_fkey" FOREIGN KEY ("run_id") REFERENCES "agent_loop"."runs"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "agent_loop"."rehearsals" ADD CONSTRAINT "rehearsals_set_id_fkey" FOREIGN KEY ("set_id") REFERENCES "agent_loop"."test_sets"("id") ON DELETE CASCADE ON UPDATE CASCADE;
