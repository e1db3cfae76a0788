// Loads the page again if one of its files fails to arrive. It runs first, and is no module, so
// that it depends on none of them.

addEventListener(
  "error",
  async ({ target }) => {
    if (!(target instanceof HTMLScriptElement || (target instanceof HTMLLinkElement && target.rel === "stylesheet"))) return;
    for (;;) {
      await new Promise((resolve) => setTimeout(resolve, 300));
      const status = document.getElementById("status");
      if (status) status.textContent = "The page did not load whole. Your games are safe. Trying again…";
      await new Promise((resolve) => setTimeout(resolve, 1200));
      // Reloading with the server away would leave the browser's own error page.
      if ((await fetch(location.href).catch(() => undefined))?.ok) return location.reload();
    }
  },
  { capture: true },
);
