-- CreateTable
CREATE TABLE "workspace"."item_references" (
    "from_id" UUID NOT NULL,
    "to_id" UUID NOT NULL,

    CONSTRAINT "item_references_pkey" PRIMARY KEY ("from_id","to_id")
);

-- CreateIndex
CREATE INDEX "item_references_to_id_idx" ON "workspace"."item_references"("to_id");
