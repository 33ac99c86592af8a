export { NodeLocalApiProxy } from './node-local-api-proxy';
export { NodeLocalApiProxyProps, ProxyEngine, ProxyRunMode } from './props';
