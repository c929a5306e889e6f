-- CreateTable
CREATE TABLE "workspace"."canvases" (
    "id" UUID NOT NULL,
    "team_id" UUID NOT NULL,
    "author_id" UUID NOT NULL,
    "owner_id" UUID,
    "project_id" UUID,
    "name" TEXT NOT NULL,
    "extra" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "canvases_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."canvas_nodes" (
    "id" UUID NOT NULL,
    "canvas_id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "type" TEXT NOT NULL,
    "text" TEXT NOT NULL,
    "item_id" UUID,
    "color" TEXT,
    "x" DOUBLE PRECISION NOT NULL,
    "y" DOUBLE PRECISION NOT NULL,
    "width" DOUBLE PRECISION NOT NULL,
    "height" DOUBLE PRECISION NOT NULL,
    "layer" INTEGER NOT NULL,
    "extra" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "canvas_nodes_pkey" PRIMARY KEY ("id")
);

-- CreateTable
CREATE TABLE "workspace"."canvas_edges" (
    "id" UUID NOT NULL,
    "canvas_id" UUID NOT NULL,
    "key" TEXT NOT NULL,
    "from_id" UUID NOT NULL,
    "to_id" UUID NOT NULL,
    "label" TEXT NOT NULL,
    "color" TEXT,
    "from_side" TEXT,
    "to_side" TEXT,
    "from_end" TEXT,
    "to_end" TEXT,
    "layer" INTEGER NOT NULL,
    "extra" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "deleted_at" TIMESTAMPTZ(3),

    CONSTRAINT "canvas_edges_pkey" PRIMARY KEY ("id")
);

-- CreateIndex
CREATE INDEX "canvases_team_id_name_id_idx" ON "workspace"."canvases"("team_id", "name", "id");

-- CreateIndex
CREATE INDEX "canvases_project_id_idx" ON "workspace"."canvases"("project_id");

-- CreateIndex
CREATE INDEX "canvas_nodes_canvas_id_layer_idx" ON "workspace"."canvas_nodes"("canvas_id", "layer");

-- CreateIndex
CREATE INDEX "canvas_edges_canvas_id_layer_idx" ON "workspace"."canvas_edges"("canvas_id", "layer");

-- CreateIndex
CREATE INDEX "canvas_edges_from_id_idx" ON "workspace"."canvas_edges"("from_id");

-- CreateIndex
CREATE INDEX "canvas_edges_to_id_idx" ON "workspace"."canvas_edges"("to_id");

-- AddForeignKey
ALTER TABLE "workspace"."canvas_nodes" ADD CONSTRAINT "canvas_nodes_canvas_id_fkey" FOREIGN KEY ("canvas_id") REFERENCES "workspace"."canvases"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."canvas_edges" ADD CONSTRAINT "canvas_edges_from_id_fkey" FOREIGN KEY ("from_id") REFERENCES "workspace"."canvas_nodes"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "workspace"."canvas_edges" ADD CONSTRAINT "canvas_edges_to_id_fkey" FOREIGN KEY ("to_id") REFERENCES "workspace"."canvas_nodes"("id") ON DELETE CASCADE ON UPDATE CASCADE;
