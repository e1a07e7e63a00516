// A classic script, so that it runs before the first paint and the wrong theme never flashes.
document.documentElement.dataset.theme =
  localStorage.getItem('refshot-theme') ?? (matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light');
