-- CreateTable
CREATE TABLE "memory"."search_teams" (
    "team_id" UUID NOT NULL,
    "format" INTEGER NOT NULL,
    "revision" INTEGER NOT NULL DEFAULT 0,
    "next_number" INTEGER NOT NULL DEFAULT 1,
    "space" UUID,
    "embedded_to" INTEGER NOT NULL DEFAULT 0,
    "embedding_problem" TEXT,
    "embed_at" TIMESTAMPTZ(3) DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "search_teams_pkey" PRIMARY KEY ("team_id")
);

-- CreateTable
CREATE TABLE "memory"."search_jobs" (
    "team_id" UUID NOT NULL,
    "source" TEXT NOT NULL,
    "id" UUID NOT NULL,
    "whole" BOOLEAN NOT NULL,
    "turn" BIGSERIAL NOT NULL,
    "attempts" INTEGER NOT NULL DEFAULT 0,
    "due_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "search_jobs_pkey" PRIMARY KEY ("team_id","source","id")
);

-- CreateTable
CREATE TABLE "memory"."search_documents" (
    "key" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "source" TEXT NOT NULL,
    "id" UUID NOT NULL,
    "kind" TEXT,
    "item_id" UUID NOT NULL,
    "scope_id" UUID,
    "team_wide" BOOLEAN NOT NULL,
    "readers" UUID[],
    "hash" TEXT NOT NULL,
    "version" INTEGER NOT NULL,

    CONSTRAINT "search_documents_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "memory"."search_passages" (
    "team_id" UUID NOT NULL,
    "number" INTEGER NOT NULL,
    "document_key" UUID NOT NULL,
    "hash" UUID NOT NULL,
    "message_id" UUID,
    "speaker" TEXT,
    "at" TIMESTAMPTZ(3) NOT NULL,
    "title" TEXT NOT NULL,
    "text" TEXT NOT NULL,

    CONSTRAINT "search_passages_pkey" PRIMARY KEY ("team_id","number")
);

-- CreateTable
CREATE TABLE "memory"."search_segments" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "first" INTEGER NOT NULL,
    "last" INTEGER NOT NULL,
    "count" INTEGER NOT NULL,
    "size_bytes" INTEGER NOT NULL,
    "dead" INTEGER[],
    "head" TEXT NOT NULL,
    "facts" BYTEA NOT NULL,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "search_segments_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "memory"."search_blocks" (
    "segment_id" UUID NOT NULL,
    "number" INTEGER NOT NULL,
    "terms" TEXT NOT NULL,
    "postings" BYTEA NOT NULL,

    CONSTRAINT "search_blocks_pkey" PRIMARY KEY ("segment_id","number")
);

-- CreateTable
CREATE TABLE "memory"."search_vectors" (
    "document_key" UUID NOT NULL,
    "hash" UUID NOT NULL,
    "space" UUID NOT NULL,
    "embedding" REAL[],

    CONSTRAINT "search_vectors_pkey" PRIMARY KEY ("document_key","hash","space")
);

-- CreateIndex
CREATE INDEX "search_jobs_team_id_due_at_idx" ON "memory"."search_jobs"("team_id", "due_at");

-- CreateIndex
CREATE INDEX "search_documents_team_id_source_scope_id_idx" ON "memory"."search_documents"("team_id", "source", "scope_id");

-- CreateIndex
CREATE INDEX "search_passages_document_key_hash_idx" ON "memory"."search_passages"("document_key", "hash");

-- CreateIndex
CREATE INDEX "search_segments_team_id_first_idx" ON "memory"."search_segments"("team_id", "first");

-- CreateIndex
CREATE INDEX "search_vectors_space_idx" ON "memory"."search_vectors"("space");

-- AddForeignKey
ALTER TABLE "memory"."search_documents" ADD CONSTRAINT "search_documents_team_id_fkey" FOREIGN KEY ("team_id") REFERENCES "memory"."search_teams"("team_id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "memory"."search_passages" ADD CONSTRAINT "search_passages_document_key_fkey" FOREIGN KEY ("document_key") REFERENCES "memory"."search_documents"("key") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "memory"."search_segments" ADD CONSTRAINT "search_segments_team_id_fkey" FOREIGN KEY ("team_id") REFERENCES "memory"."search_teams"("team_id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "memory"."search_blocks" ADD CONSTRAINT "search_blocks_segment_id_fkey" FOREIGN KEY ("segment_id") REFERENCES "memory"."search_segments"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "memory"."search_vectors" ADD CONSTRAINT "search_vectors_document_key_fkey" FOREIGN KEY ("document_key") REFERENCES "memory"."search_documents"("key") ON DELETE CASCADE ON UPDATE CASCADE;
