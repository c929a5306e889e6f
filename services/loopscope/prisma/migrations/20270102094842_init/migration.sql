-- CreateTable
CREATE TABLE "loopscope"."span_batches" (
    "trace_id" UUID NOT NULL,
    "first_span_id" BIGINT NOT NULL,
    "received_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "packed" BYTEA NOT NULL,

    CONSTRAINT "span_batches_pkey" PRIMARY KEY ("trace_id","first_span_id")
);

-- CreateIndex
CREATE INDEX "span_batches_received_at_idx" ON "loopscope"."span_batches" USING BRIN ("received_at");
