-- CreateTable
CREATE TABLE "workspace"."embedding_models" (
    "team_id" UUID NOT NULL,
    "model" TEXT NOT NULL,
    "base_url" TEXT NOT NULL,
    "trusted" BOOLEAN NOT NULL,
    "sealed_key" TEXT,
    "dimensions" INTEGER NOT NULL,
    "price_usd" DOUBLE PRECISION,

    CONSTRAINT "embedding_models_pkey" PRIMARY KEY ("team_id")
);
