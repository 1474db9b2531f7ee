/** What is not intercepted (WebSockets, WebRTC, prefetches) finds no proxy, no name and no address. */
const NO_NETWORK = [
  '--proxy-server=http://proxy.invalid',
  '--proxy-bypass-list=<-loopback>',
  '--host-resolver-rules=MAP * ~NOTFOUND',
  '--disable-quic',
  // The headless shell knows the first spelling, and the full browser the second.
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
];
/** What a browser does for its user, at the start or in the background. */
const NO_SERVICES = [
  '--no-first-run',
  '--no-default-browser-check',
  '--no-startup-window',
  '--no-service-autorun',
  '--disable-background-networking',
  '--disable-breakpad',
  '--disable-component-extensions-with-background-pages',
  '--disable-component-update',
  '--disable-default-apps',
  '--disable-extensions',
  '--disable-field-trial-config',
  '--disable-search-engine-choice-screen',
  '--disable-sync',
  '--disable-updater-scheduler',
  '--metrics-recording-only',
  // Or else the system may ask for the user's password.
  '--password-store=basic',
  '--use-mock-keychain',
];
/** Each tab is to run as the one that a visitor looks at, on a computer with a mouse. */
const IN_FRONT = [
  '--disable-background-timer-throttling',
  '--disable-backgrounding-occluded-windows',
  '--disable-renderer-backgrounding',
  '--disable-hang-monitor',
  '--hide-scrollbars',
  '--mute-audio',
  '--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4',
];
/** On Windows, a browser that starts itself anew loses the pipes. */
const NO_RELAUNCH = ['--do-not-de-elevate', '--edge-skip-compat-layer-relaunch'];
const UNWANTED_FEATURES = [
  // A page is opened at the address that it was served from.
  'HttpsUpgrades,HttpsFirstBalancedModeAutoEnable',
  // With this, an intercepted redirect to another origin fails if it needs a preflight.
  'AvoidCorsURLLoaderRestartOnRedirect',
  'AvoidUnnecessaryBeforeUnloadCheckSync,DestroyProfileOnBrowserClose',
  // On macOS, a browser that is killed would leave a copy of itself behind.
  'MacAppCodeSignClone',
  // In a process of its own, a sandboxed frame may run before it is watched.
  'IsolateSandboxedIframes',
  // The rest would double each page's processor time.
  'PaintHolding,MediaRouter,OptimizationHints,Translate,SpareRendererForSitePerProcess',
  'WebUIOmniboxPopup,WebUIOmniboxAimPopup,WebUIOmniboxFullPopup,PreloadTopChromeWebUI,InitialWebUI,WebUIReloadButton',
  // With these a tab makes a new frame for each page, and keeps the last page alive.
  'RenderDocument,BackForwardCache',
];
const HEAP_MEGABYTES = 512;

/** Of two with one name the last counts, so these go after those of the build. */
export const SWITCHES = [
  '--remote-debugging-pipe',
  // A container's is small.
  '--disable-dev-shm-usage',
  // A page is laid out at its own size, and only what fits in here is painted. Without any room it gets no frames.
  '--window-size=500,360',
  ...NO_NETWORK,
  ...NO_SERVICES,
  ...IN_FRONT,
  ...NO_RELAUNCH,
  `--disable-features=${UNWANTED_FEATURES}`,
  `--js-flags=--max-old-space-size=${HEAP_MEGABYTES}`,
];
