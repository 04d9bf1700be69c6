// A classic script of its own, so it can import nothing. shared/state/theme.ts stores the choice.
{
  const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
  const apply = (): void => {
    let theme = systemIsDark.matches ? 'dark' : 'light';
    try {
      theme = localStorage.getItem('rollcall-theme') ?? theme;
    } catch {
      // Storage is blocked, so the system decides.
    }
    document.documentElement.dataset.theme = theme;
  };
  apply();
  systemIsDark.addEventListener('change', apply);
  addEventListener('storage', apply);
}
