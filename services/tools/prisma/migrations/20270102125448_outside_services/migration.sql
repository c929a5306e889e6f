-- CreateTable
CREATE TABLE "tools"."outside_services" (
    "team_id" UUID NOT NULL,
    "kind" TEXT NOT NULL,
    "provider" TEXT NOT NULL,
    "address" TEXT NOT NULL,
    "trusted" BOOLEAN NOT NULL,
    "sealed_key" TEXT,
    "model" TEXT,
    "username" TEXT,
    "sender" TEXT,

    CONSTRAINT "outside_services_pkey" PRIMARY KEY ("team_id","kind")
);
