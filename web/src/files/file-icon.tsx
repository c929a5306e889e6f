import { clsx } from 'clsx';
import {
  File,
  FileArchive,
  FileCode,
  FileImage,
  FileMusic,
  FilePlay,
  FileSpreadsheet,
  FileText,
  Folder,
  type LucideIcon,
  Presentation,
} from 'lucide-react';
import { createElement, useState } from 'react';
import { type Entry, isFile } from './entries.ts';

const HAS_THUMBNAIL = /^image\/(png|jpeg|gif|webp|avif|tiff)$/;
const looks: [RegExp, LucideIcon, string?][] = [
  [/^image\//, FileImage],
  [/^audio\//, FileMusic],
  [/^video\//, FilePlay],
  [/spreadsheet|ms-excel|csv|tab-separated/, FileSpreadsheet, 'text-success'],
  [/presentation|powerpoint/, Presentation, 'text-warning'],
  [/pdf$/, FileText, 'text-danger'],
  [/word/, FileText, 'text-info'],
  [/zip|tar|rar|compressed/, FileArchive],
  [/json|xml|html|script|css|yaml|toml|sql/, FileCode],
  [/^text\//, FileText],
];

/** A picture's thumbnail, or an icon for the type. It fills the box that `className` sizes. */
export function FileIcon({ entry, className }: { entry: Entry; className: string }) {
  const [broken, setBroken] = useState<string>();
  const file = isFile(entry) ? entry : undefined;
  const src = file && `/files/${file.id}/thumbnail?v=${file.versionCount}`;
  if (file && HAS_THUMBNAIL.test(file.mediaType) && broken !== src) {
    return (
      <img
        src={src}
        alt=""
        loading="lazy"
        draggable={false}
        onError={() => setBroken(src)}
        className={clsx('shrink-0 object-cover', className)}
      />
    );
  }
  const [, icon = file ? File : Folder, colour = 'text-muted'] =
    looks.find(([pattern]) => file && pattern.test(file.mediaType)) ?? [];
  return (
    <span className={clsx('flex shrink-0 items-center justify-center', className)}>
      {createElement(icon, { className: clsx(colour, !file && 'fill-selected') })}
    </span>
  );
}
