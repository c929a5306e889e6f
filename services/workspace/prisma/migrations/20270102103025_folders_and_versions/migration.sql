-- DropIndex
DROP INDEX "workspace"."files_blob_key_key";

-- AlterTable
ALTER TABLE "workspace"."files" DROP COLUMN "created_at",
DROP COLUMN "media_type",
DROP COLUMN "size_bytes",
DROP COLUMN "uploaded_by",
ADD COLUMN     "folder_id" UUID,
ADD COLUMN     "owner_id" UUID,
ADD COLUMN     "parent_id" UUID NOT NULL,
ADD COLUMN     "project_id" UUID,
ADD COLUMN     "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
DROP COLUMN "blob_key",
ADD COLUMN     "blob_key" UUID NOT NULL;

-- CreateTable
CREATE TABLE "workspace"."folders" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "owner_id" UUID,
    "project_id" UUID,
    "folder_id" UUID,
    "parent_id" UUID NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 1,
    "updated_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "folders_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."file_versions" (
    "file_id" UUID NOT NULL,
    "number" INTEGER NOT NULL,
    "blob_key" UUID NOT NULL,
    "user_id" UUID NOT NULL,
    "run_id" UUID,
    "created_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "file_versions_pkey" PRIMARY KEY ("file_id","number")
);

-- CreateTable
CREATE TABLE "workspace"."attachments" (
    "id" UUID NOT NULL,
    "item_id" UUID NOT NULL,
    "file_id" UUID NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 1,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "attachments_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."blobs" (
    "key" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "media_type" TEXT,
    "size_bytes" BIGINT NOT NULL DEFAULT 0,
    "touched_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,
    "doomed" BOOLEAN NOT NULL DEFAULT false,
    "thumbnail" BYTEA,

    CONSTRAINT "blobs_pkey" PRIMARY KEY ("key")
);

-- CreateTable
CREATE TABLE "workspace"."blob_readings" (
    "blob_key" UUID NOT NULL,
    "problem" TEXT,
    "length" INTEGER NOT NULL,
    "truncated" BOOLEAN NOT NULL,
    "sheets" JSONB NOT NULL,
    "html" TEXT,
    "read_at" TIMESTAMPTZ(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "blob_readings_pkey" PRIMARY KEY ("blob_key")
);

-- CreateTable
CREATE TABLE "workspace"."blob_pages" (
    "blob_key" UUID NOT NULL,
    "start" INTEGER NOT NULL,
    "text" TEXT NOT NULL,

    CONSTRAINT "blob_pages_pkey" PRIMARY KEY ("blob_key","start")
);

-- CreateTable
CREATE TABLE "workspace"."storage_use" (
    "team_id" UUID NOT NULL,
    "used_bytes" BIGINT NOT NULL DEFAULT 0,

    CONSTRAINT "storage_use_pkey" PRIMARY KEY ("team_id")
);

-- CreateIndex
CREATE INDEX "folders_team_id_parent_id_name_id_idx" ON "workspace"."folders"("team_id", "parent_id", "name", "id");

-- CreateIndex
CREATE INDEX "folders_folder_id_idx" ON "workspace"."folders"("folder_id");

-- CreateIndex
CREATE INDEX "folders_project_id_idx" ON "workspace"."folders"("project_id");

-- CreateIndex
CREATE INDEX "file_versions_blob_key_idx" ON "workspace"."file_versions"("blob_key");

-- CreateIndex
CREATE INDEX "attachments_file_id_idx" ON "workspace"."attachments"("file_id");

-- CreateIndex
CREATE UNIQUE INDEX "attachments_item_id_file_id_key" ON "workspace"."attachments"("item_id", "file_id");

-- CreateIndex
CREATE INDEX "files_team_id_parent_id_name_id_idx" ON "workspace"."files"("team_id", "parent_id", "name", "id");

-- CreateIndex
CREATE INDEX "files_folder_id_idx" ON "workspace"."files"("folder_id");

-- CreateIndex
CREATE INDEX "files_project_id_idx" ON "workspace"."files"("project_id");

-- AddForeignKey
ALTER TABLE "workspace"."file_versions" ADD CONSTRAINT "file_versions_file_id_fkey" FOREIGN KEY ("file_id") REFERENCES "workspace"."files"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."file_versions" ADD CONSTRAINT "file_versions_blob_key_fkey" FOREIGN KEY ("blob_key") REFERENCES "workspace"."blobs"("key") ON DELETE RESTRICT ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."attachments" ADD CONSTRAINT "attachments_file_id_fkey" FOREIGN KEY ("file_id") REFERENCES "workspace"."files"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."blob_readings" ADD CONSTRAINT "blob_readings_blob_key_fkey" FOREIGN KEY ("blob_key") REFERENCES "workspace"."blobs"("key") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."blob_pages" ADD CONSTRAINT "blob_pages_blob_key_fkey" FOREIGN KEY ("blob_key") REFERENCES "workspace"."blob_readings"("blob_key") ON DELETE CASCADE ON UPDATE CASCADE;
