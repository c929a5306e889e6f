-- CreateTable
CREATE TABLE "memory"."span_batches" (
