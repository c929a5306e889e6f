-- CreateEnum
CREATE TYPE "workspace"."import_status" AS ENUM ('RUNNING', 'DONE', 'FAILED', 'CANCELLED');

-- CreateTable
CREATE TABLE "workspace"."imports" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "actor" JSONB NOT NULL,
    "file_id" UUID NOT NULL,
    "file_name" TEXT NOT NULL,
    "status" "workspace"."import_status" NOT NULL DEFAULT 'RUNNING',
    "format" TEXT,
    "problem" TEXT,
    "done" INTEGER NOT NULL DEFAULT 0,
    "total" INTEGER,
    "created_ids" UUID[] DEFAULT ARRAY[]::UUID[],
    "skipped" TEXT[] DEFAULT ARRAY[]::TEXT[],
    "skipped_count" INTEGER NOT NULL DEFAULT 0,
    "attempt" INTEGER NOT NULL DEFAULT 0,
    "lease_until" TIMESTAMPTZ(3),
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "imports_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "imports_status_created_at_idx" ON "workspace"."imports"("status", "created_at");
