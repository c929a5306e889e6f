import { clsx } from 'clsx';
import type { LucideIcon } from 'lucide-react';
import type { ComponentProps } from 'react';

const variants = {
  primary: 'bg-ink text-inverse hover:bg-soft',
  secondary: 'border border-line-strong bg-raised shadow-card hover:bg-sunken',
  ghost: 'text-soft hover:bg-hover hover:text-ink aria-pressed:bg-selected',
  danger: 'bg-danger text-inverse hover:opacity-90',
};

const sizes = { small: 'h-7 px-2.5', medium: 'h-8 px-3' };

interface Look {
  variant?: keyof typeof variants;
  size?: keyof typeof sizes;
}

/** For a link that should look like a button. */
export function buttonClass({ variant = 'secondary', size = 'small' }: Look = {}): string {
  return clsx(
    'inline-flex shrink-0 items-center justify-center gap-1.5 rounded-md font-medium whitespace-nowrap transition-colors focus-visible:outline-offset-1 disabled:opacity-50',
    variants[variant],
    sizes[size],
  );
}

export function Button({ variant, size, className, ...props }: Look & ComponentProps<'button'>) {
  return (
    <button type="button" className={clsx(buttonClass({ variant, size }), className)} {...props} />
  );
}

export const iconButtonClass =
  'inline-flex size-7 shrink-0 items-center justify-center rounded-md text-muted transition-colors hover:bg-hover hover:text-ink disabled:opacity-40 aria-pressed:bg-selected data-popup-open:bg-selected';

interface IconButtonProps extends ComponentProps<'button'> {
  icon: LucideIcon;
  label: string;
}

export function IconButton({ icon: Icon, label, className, ...props }: IconButtonProps) {
  return (
    <button
      type="button"
      aria-label={label}
      title={label}
      className={clsx(iconButtonClass, className)}
      {...props}
    >
      <Icon />
    </button>
  );
}
