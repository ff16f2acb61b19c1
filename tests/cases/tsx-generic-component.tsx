// Trap: a component passed as a parameter needs a capital too, beside type arguments and a fragment pragma.
/** @jsx n.make */
/** @jsxFrag F */
const F="fragment",n={make:(t:any,e:any,...r:any[]):string=>"function"==typeof t?t(e):t+r.join()};type P<T>={v:T};const L=<T,>({v}:P<T>)=>`[${v}]`;function r(C:typeof L,e:number){return<><C<number> v={e}/><p>{e}</p></>}console.log(r(L,3));
