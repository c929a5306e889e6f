import { Plus, SquareKanban } from 'lucide-react';
import { frameDialog } from '../frame/frame-state.ts';
import { PageHeader } from '../frame/page.tsx';
import { useViewer } from '../session/viewer.ts';
import { Button } from '../ui/button.tsx';
import { useKeys } from '../ui/keys.ts';
import { EmptyState, Loaded } from '../ui/states.tsx';
import { common } from '../ui/strings.ts';
import { VirtualList } from '../ui/virtual-list.tsx';
import { ProjectRow } from './project-row.tsx';
import { t } from './strings.ts';
import { useProjects } from './use-projects.tsx';

export function ProjectsPage() {
  const { canEdit } = useViewer();
  const create = () => frameDialog('newProject');
  useKeys({ c: canEdit && create });
  const createButton = canEdit && (
    <Button variant="primary" onClick={create}>
      <Plus />
      {common('newProject')}
    </Button>
  );
  return (
    <>
      <PageHeader title={common('projects')}>{createButton}</PageHeader>
      <Loaded result={useProjects()}>
        {(projects) =>
          projects.length === 0 ? (
            <EmptyState icon={SquareKanban} title={t('empty')} description={t('emptyHint')}>
              {createButton}
            </EmptyState>
          ) : (
            <VirtualList items={projects} estimatePx={41}>
              {(project) => (
                <div className="border-b">
                  <ProjectRow project={project} />
                </div>
              )}
            </VirtualList>
          )
        }
      </Loaded>
    </>
  );
}
