// Trap: a namespace's exports are properties, and a namespace merges with a function of its name.
export{};const a="outer";function N(){return 1}namespace N{const t=2;export const a=t*2;export function f(e:number){return e+a}export namespace M{export let b=t}}namespace A.B{export const c=N.f(1)}import q=A.B;const r=Object.keys(N).join();console.log(r,N(),N.M.b,q.c,a);
