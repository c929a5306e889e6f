import { Button } from '../ui/button.tsx';
import { formValues, type FormValues } from '../ui/form.tsx';
import { Spinner } from '../ui/marks.tsx';
import { t } from './strings.ts';

interface TestButtonProps {
  isRunning: boolean;
  onTest: (values: FormValues) => Promise<void>;
}

/** Tries what its form holds, without saving it. */
export function TestButton({ isRunning, onTest }: TestButtonProps) {
  return (
    <Button
      size="medium"
      className="mr-auto"
      onClick={({ currentTarget: { form } }) => {
        if (form?.reportValidity()) void onTest(formValues(form));
      }}
    >
      {isRunning && <Spinner />}
      {t('test')}
    </Button>
  );
}
