-- CreateTable
CREATE TABLE "SavedScript" (
    "projectId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL DEFAULT 1,

    CONSTRAINT "SavedScript_pkey" PRIMARY KEY ("projectId","name")
);

-- CreateTable
CREATE TABLE "ScriptVersion" (
    "projectId" TEXT NOT NULL,
    "name" TEXT NOT NULL,
    "version" INTEGER NOT NULL,
    "source" TEXT NOT NULL,
    "app" JSONB,
    "steps" INTEGER NOT NULL,
    "savedBy" TEXT NOT NULL,
    "savedAt" TIMESTAMP(3) NOT NULL DEFAULT CURRENT_TIMESTAMP,

    CONSTRAINT "ScriptVersion_pkey" PRIMARY KEY ("projectId","name","version")
);

-- AddForeignKey
ALTER TABLE "SavedScript" ADD CONSTRAINT "SavedScript_projectId_fkey" FOREIGN KEY ("projectId") REFERENCES "Project"("id") ON DELETE CASCADE ON UPDATE CASCADE;

-- AddForeignKey
ALTER TABLE "ScriptVersion" ADD CONSTRAINT "ScriptVersion_projectId_name_fkey" FOREIGN KEY ("projectId", "name") REFERENCES "SavedScript"("projectId", "name") ON DELETE CASCADE ON UPDATE CASCADE;
