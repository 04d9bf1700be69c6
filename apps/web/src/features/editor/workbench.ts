import { DRAFT_FILE, monaco } from './monaco.ts';

export type View = 'editor' | 'diff';

export interface LineProblem {
  message: string;
  line: number | null;
}

export interface WorkbenchListeners {
  onText: (text: string) => void;
  onSchemaProblems: (problems: LineProblem[]) => void;
}

const OPTIONS = {
  automaticLayout: true,
  fontFamily: '"JetBrains Mono Variable", monospace',
  fontSize: 12,
  lineHeight: 20,
  padding: { top: 6, bottom: 6 },
  glyphMargin: false,
  lineNumbersMinChars: 4,
  wordWrap: 'on',
  wrappingIndent: 'indent',
  overviewRulerBorder: false,
  hideCursorInOverviewRuler: true,
  minimap: { enabled: false },
  scrollBeyondLastLine: false,
  stickyScroll: { enabled: false },
  fixedOverflowWidgets: true,
  // Object text is untrusted, and Monaco would link any scheme.
  links: false,
  occurrencesHighlight: 'off',
  wordBasedSuggestions: 'off',
  quickSuggestions: { other: true, strings: true, comments: false },
  scrollbar: { verticalScrollbarSize: 10, horizontalScrollbarSize: 10, useShadows: false },
} as const;

let opened = 0;

/** One draft, shown in a plain editor or beside the text that it began from. */
export class Workbench {
  readonly #base: monaco.editor.ITextModel;
  readonly #draft: monaco.editor.ITextModel;
  readonly #plain: monaco.editor.IStandaloneCodeEditor;
  readonly #diff: monaco.editor.IStandaloneDiffEditor;
  readonly #markers: monaco.IDisposable;

  constructor(hosts: Record<View, HTMLElement>, text: string, listeners: WorkbenchListeners) {
    const folder = `file:///${opened++}`;
    const resource = monaco.Uri.parse(`${folder}/${DRAFT_FILE}`);
    this.#base = monaco.editor.createModel(text, 'yaml', monaco.Uri.parse(`${folder}/base.yaml`));
    this.#draft = monaco.editor.createModel(text, 'yaml', resource);
    this.#draft.updateOptions({ tabSize: 2, insertSpaces: true });
    this.#draft.onDidChangeContent(() => listeners.onText(this.#draft.getValue()));
    this.#markers = monaco.editor.onDidChangeMarkers(() =>
      listeners.onSchemaProblems(
        monaco.editor
          .getModelMarkers({ owner: 'yaml', resource })
          .filter(({ severity }) => severity >= monaco.MarkerSeverity.Warning)
          .map(({ message, startLineNumber }) => ({ message, line: startLineNumber })),
      ),
    );
    this.#plain = monaco.editor.create(hosts.editor, {
      ...OPTIONS,
      model: this.#draft,
      ariaLabel: 'YAML',
    });
    this.#diff = monaco.editor.createDiffEditor(hosts.diff, {
      ...OPTIONS,
      originalAriaLabel: 'YAML as opened',
      modifiedAriaLabel: 'Your draft',
      ignoreTrimWhitespace: false,
      renderOverviewRuler: false,
      renderGutterMenu: false,
      renderMarginRevertIcon: false,
      renderSideBySideInlineBreakpoint: 640,
    });
    this.#diff.setModel({ original: this.#base, modified: this.#draft });
  }

  /** Starts again from this text, as after a save. */
  reset(text: string): void {
    this.#base.setValue(text);
    if (this.#draft.getValue() !== text) this.#draft.setValue(text);
  }

  setLocked(readOnly: boolean): void {
    this.#plain.updateOptions({ readOnly });
    this.#diff.updateOptions({ readOnly });
  }

  markServerProblems(problems: LineProblem[]): void {
    const draft = this.#draft;
    const markers = problems.flatMap(({ message, line }) =>
      line === null || line < 1 || line > draft.getLineCount()
        ? []
        : {
            message,
            severity: monaco.MarkerSeverity.Error,
            startLineNumber: line,
            endLineNumber: line,
            startColumn: draft.getLineFirstNonWhitespaceColumn(line),
            endColumn: draft.getLineMaxColumn(line),
          },
    );
    monaco.editor.setModelMarkers(draft, 'server', markers);
  }

  showFirstChange(): void {
    this.#diff.layout();
    this.#diff.revealFirstDiff();
  }

  goToLine(view: View, lineNumber: number): void {
    const editor = view === 'diff' ? this.#diff.getModifiedEditor() : this.#plain;
    editor.setPosition({ lineNumber, column: Number.MAX_SAFE_INTEGER });
    editor.revealLineInCenter(lineNumber);
    editor.focus();
  }

  dispose(): void {
    this.#diff.setModel(null);
    for (const part of [this.#markers, this.#diff, this.#plain, this.#draft, this.#base])
      part.dispose();
  }
}
