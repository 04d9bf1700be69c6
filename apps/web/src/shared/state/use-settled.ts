import { useEffect, useState } from 'react';

const DEBOUNCE_MS = 500;

/** Whether the user has stopped changing this text. */
export function useSettled(text: string): boolean {
  const [settled, setSettled] = useState(text);
  useEffect(() => {
    const timer = setTimeout(() => setSettled(text), DEBOUNCE_MS);
    return () => clearTimeout(timer);
  }, [text]);
  return text === settled;
}
