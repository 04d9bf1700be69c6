// Outside the bundle, so that it still runs when the bundle fails to load, or crashes.
setInterval(() => {
  if (!/\/wall\/?$/.test(location.pathname)) return;
  const wall = document.querySelector('[data-wall]');
  if (wall && getComputedStyle(wall).position === 'fixed') return;
  // A reload while the server is away would leave the browser's error page up for good.
  fetch(location.href, { redirect: 'error', signal: AbortSignal.timeout(10_000) }).then(
    ({ ok }) => ok && location.reload(),
    () => {},
  );
}, 20_000);
