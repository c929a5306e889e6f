-- CreateTable
CREATE TABLE "tools"."mcp_servers" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "url" TEXT,
    "command" TEXT,
    "hosts" TEXT[],
    "trusted" BOOLEAN NOT NULL,
    "secret_names" TEXT[],
    "sealed" TEXT NOT NULL,
    "enabled" BOOLEAN NOT NULL,
    "revision" INTEGER NOT NULL,
    "tools" JSON NOT NULL,
    "skipped" TEXT[],
    "problem" TEXT,
    "checked_at" TIMESTAMPTZ(3),

    CONSTRAINT "mcp_servers_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tools"."browser_settings" (
    "team_id" UUID NOT NULL,
    "enabled" BOOLEAN NOT NULL,
    "hosts" TEXT[],

    CONSTRAINT "browser_settings_pkey" PRIMARY KEY ("team_id")
);

-- CreateTable
CREATE TABLE "tools"."skills" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "owner_id" UUID NOT NULL,
    "shelf_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "description" TEXT NOT NULL,
    "version" INTEGER NOT NULL,

    CONSTRAINT "skills_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "tools"."skill_versions" (
    "skill_id" UUID NOT NULL,
    "number" INTEGER NOT NULL,
    "files" JSONB NOT NULL,
    "user_id" UUID NOT NULL,
    "agent_id" UUID,
    "source" TEXT,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "skill_versions_pkey" PRIMARY KEY ("skill_id","number")
);

-- CreateTable
CREATE TABLE "tools"."skill_blobs" (
    "skill_id" UUID NOT NULL,
    "hash" TEXT NOT NULL,
    "size_bytes" INTEGER NOT NULL,
    "bytes" BYTEA NOT NULL,

    CONSTRAINT "skill_blobs_pkey" PRIMARY KEY ("skill_id","hash")
);

-- CreateTable
CREATE TABLE "tools"."skill_exclusions" (
    "team_id" UUID NOT NULL,
    "skill_id" UUID NOT NULL,
    "agent_id" UUID NOT NULL,

    CONSTRAINT "skill_exclusions_pkey" PRIMARY KEY ("team_id","skill_id","agent_id")
);

-- CreateIndex
CREATE UNIQUE INDEX "mcp_servers_team_id_name_key" ON "tools"."mcp_servers"("team_id", "name");

-- CreateIndex
CREATE UNIQUE INDEX "skills_team_id_shelf_id_name_key" ON "tools"."skills"("team_id", "shelf_id", "name");

-- AddForeignKey
ALTER TABLE "tools"."skill_versions" ADD CONSTRAINT "skill_versions_skill_id_fkey" FOREIGN KEY ("skill_id") REFERENCES "tools"."skills"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "tools"."skill_blobs" ADD CONSTRAINT "skill_blobs_skill_id_fkey" FOREIGN KEY ("skill_id") REFERENCES "tools"."skills"("id") ON DELETE CASCADE ON UPDATE CASCADE;
