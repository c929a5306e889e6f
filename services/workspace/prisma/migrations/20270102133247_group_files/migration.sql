-- CreateTable
CREATE TABLE "workspace"."group_files" (
    "group_id" UUID NOT NULL,
    "file_id" UUID NOT NULL,

    CONSTRAINT "group_files_pkey" PRIMARY KEY ("group_id","file_id")
);

-- CreateIndex
CREATE INDEX "group_files_file_id_idx" ON "workspace"."group_files"("file_id");

-- AddForeignKey
ALTER TABLE "workspace"."group_files" ADD CONSTRAINT "group_files_file_id_fkey" FOREIGN KEY ("file_id") REFERENCES "workspace"."files"("id") ON DELETE CASCADE ON UPDATE CASCADE;
