-- CreateTable
CREATE TABLE "workspace"."undos" (
    "id" UUID NOT NULL,
    "seq" BIGSERIAL NOT NULL,
    "team_id" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "subject" TEXT NOT NULL,
    "direction" TEXT NOT NULL,

    CONSTRAINT "undos_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."links" (
    "id" UUID NOT NULL,
    "from_id" UUID NOT NULL,
    "to_id" UUID NOT NULL,
    "label" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "links_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "undos_subject_seq_idx" ON "workspace"."undos"("subject", "seq");

-- CreateIndex
CREATE INDEX "links_to_id_idx" ON "workspace"."links"("to_id");

-- CreateIndex
CREATE UNIQUE INDEX "links_from_id_to_id_key" ON "workspace"."links"("from_id", "to_id");

-- CreateIndex
CREATE INDEX "changes_entity_id_seq_idx" ON "workspace"."changes"("entity_id", "seq");

-- CreateIndex
CREATE INDEX "changes_root_cause_id_idx" ON "workspace"."changes"("root_cause_id") WHERE (run_id IS NULL);
