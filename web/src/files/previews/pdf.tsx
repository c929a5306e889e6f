import {
  getDocument,
  GlobalWorkerOptions,
  type PDFDocumentProxy,
  type RenderTask,
} from 'pdfjs-dist/legacy/build/pdf.mjs';
// oxlint-disable-next-line import/default -- Vite makes this module, which is the file's address.
import workerSrc from 'pdfjs-dist/legacy/build/pdf.worker.min.mjs?url';
import { useEffect, useRef, useState } from 'react';
import { Skeleton } from '../../ui/states.tsx';
import { VirtualList } from '../../ui/virtual-list.tsx';
import { t } from '../strings.ts';
import { NoPreview } from './no-preview.tsx';

GlobalWorkerOptions.workerSrc = workerSrc;

const MAX_SIDE_PX = 4096;

function Page({ pdf, number }: { pdf: PDFDocumentProxy; number: number }) {
  const element = useRef<HTMLCanvasElement>(null);
  useEffect(() => {
    let drawing: RenderTask | undefined;
    let isShown = true;
    const draw = async () => {
      const page = await pdf.getPage(number);
      const canvas = element.current;
      if (!isShown || !canvas) return;
      const { width, height } = page.getViewport({ scale: 1 });
      const scale = Math.min(
        (canvas.clientWidth * Math.max(devicePixelRatio, 1.5)) / width,
        MAX_SIDE_PX / Math.max(width, height),
      );
      Object.assign(canvas, { width: width * scale, height: height * scale });
      drawing = page.render({ canvas, viewport: page.getViewport({ scale }) });
      await drawing.promise;
    };
    // It rejects when the page scrolls away, and a damaged page stays blank among the others.
    draw().catch(() => undefined);
    return () => {
      isShown = false;
      drawing?.cancel();
    };
  }, [pdf, number]);
  return (
    <div role="img" aria-label={t('page', { number })} className="mx-auto max-w-4xl px-4 py-2">
      <canvas
        ref={element}
        width={595}
        height={842}
        className="w-full rounded-sm border shadow-card"
      />
    </div>
  );
}

/** Fetches by range and draws only the pages in view. */
export function Pdf({ id, url }: { id: string; url: string }) {
  const [pdf, setPdf] = useState<PDFDocumentProxy | 'ENCRYPTED' | 'CORRUPT'>();
  useEffect(() => {
    const loading = getDocument({
      url,
      disableStream: true,
      disableAutoFetch: true,
      rangeChunkSize: 2 ** 20,
      // The content security policy refuses WebAssembly, so the script decoders are used.
      useWasm: false,
      wasmUrl: `${location.origin}/pdf/wasm/`,
      cMapUrl: `${location.origin}/pdf/cmaps/`,
      standardFontDataUrl: `${location.origin}/pdf/standard_fonts/`,
    });
    loading.promise.then(setPdf, ({ name }: Error) => {
      if (!loading.destroyed) setPdf(name === 'PasswordException' ? 'ENCRYPTED' : 'CORRUPT');
    });
    return () => void loading.destroy();
  }, [url]);
  if (!pdf) return <Skeleton />;
  if (typeof pdf === 'string') return <NoPreview id={id} why={pdf} />;
  const pages = Array.from({ length: pdf.numPages }, (_, index) => ({ id: String(index + 1) }));
  return (
    <VirtualList
      items={pages}
      estimatePx={1100}
      overscan={1}
      tabIndex={0}
      className="flex-1 bg-sunken py-2"
    >
      {(page) => <Page pdf={pdf} number={Number(page.id)} />}
    </VirtualList>
  );
}
