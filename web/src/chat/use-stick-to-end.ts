import { useCallback, useRef } from 'react';

const NEAR_END_PX = 48;

/** Keeps a scroller at its end as its one child grows, unless the person has scrolled up to read. */
export function useStickToEnd() {
  const isStuck = useRef(true);
  const ref = useCallback((scroller: HTMLDivElement) => {
    let lastTop = 0;
    const onScroll = () => {
      const { scrollTop, scrollHeight, clientHeight } = scroller;
      if (scrollHeight - scrollTop - clientHeight < NEAR_END_PX) isStuck.current = true;
      else if (scrollTop < lastTop) isStuck.current = false;
      lastTop = scrollTop;
    };
    const observer = new ResizeObserver(() => {
      if (isStuck.current) scroller.scrollTop = scroller.scrollHeight;
    });
    for (const element of [scroller, ...scroller.children]) observer.observe(element);
    scroller.addEventListener('scroll', onScroll);
    return () => {
      observer.disconnect();
      scroller.removeEventListener('scroll', onScroll);
    };
  }, []);
  return { ref, stick: () => void (isStuck.current = true) };
}
