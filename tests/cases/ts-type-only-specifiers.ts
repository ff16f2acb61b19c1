// Trap: a specifier with the type modifier is expanded like any other, and disappears when compiled.
import{type Stats,existsSync as e}from"node:fs";import{EOL}from"node:os";type T=Stats|null;interface I{t:T}const a=EOL.length>0;export{type T,a};export type{I};import(import.meta.url).then(t=>console.log(Object.keys(t).join(),t.a,typeof e));
