// Part of a classic script, so it can import nothing. shared/state/theme.ts stores the choice.
{
  const systemIsDark = matchMedia('(prefers-color-scheme: dark)');
  const apply = (): void => {
    let theme = systemIsDark.matches ? 'dark' : 'light';
    try {
      theme = localStorage.getItem('rollcall-theme') ?? theme;
    } catch {
      // Storage is blocked, so the system decides.
    }
    // A wall display has nobody to choose for it.
    const asked = new URLSearchParams(location.search).get('theme');
    document.documentElement.dataset.theme = asked === 'dark' || asked === 'light' ? asked : theme;
  };
  apply();
  systemIsDark.addEventListener('change', apply);
  addEventListener('storage', apply);
}
