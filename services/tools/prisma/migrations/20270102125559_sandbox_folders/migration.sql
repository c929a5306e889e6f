-- CreateEnum
CREATE TYPE "tools"."folder_owner" AS ENUM ('CONVERSATION', 'PERSON', 'PROJECT');

-- CreateTable
CREATE TABLE "tools"."sandbox_folders" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "owner_kind" "tools"."folder_owner" NOT NULL,
    "owner_id" UUID NOT NULL,
    "number" INTEGER NOT NULL,
    "readers" UUID[],
    "team_wide" BOOLEAN NOT NULL,
    "project_id" UUID,
    "hosts" TEXT[],

    CONSTRAINT "sandbox_folders_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tools"."allowed_hosts" (
    "team_id" UUID NOT NULL,
    "hosts" TEXT[],

    CONSTRAINT "allowed_hosts_pkey" PRIMARY KEY ("team_id")
);

-- CreateIndex
CREATE UNIQUE INDEX "sandbox_folders_owner_id_team_id_number_key" ON "tools"."sandbox_folders"("owner_id", "team_id", "number");
