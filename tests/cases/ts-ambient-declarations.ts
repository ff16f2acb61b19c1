// Trap: declare describes a global, so the name is not the file's to change.
export{};declare const zq:number;declare function zf(e:number):number;Object.assign(globalThis,{zq:4,zf:(e:number)=>e+1});const t=zf(zq),n=(<any>t)!;console.log(n satisfies number);
