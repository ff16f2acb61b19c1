// Trap: a lower-case tag is a string even if a variable has that name, and a component must keep its capital.
/** @jsx e */
const e=(t,n,...r)=>"string"==typeof t?`<${t}${JSON.stringify(n)}>${r.join("")}`:t({...n,children:r}),a=7,b={i:({x:t})=>`i${t}`},T=({children:t})=><b a={a}>{t} a  b </b>,_=()=>"_";console.log(<T><a/><b.i x={a}/><_></_><a-b {...{a}}/></T>);
