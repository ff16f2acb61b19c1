// Trap: a parameter with a modifier also names a property.
export{};class e{constructor(public a:number,private readonly b=2,readonly c?:string,d=4){this.a+=d}}class t extends e{constructor(override a:number,n:string){super(a,5,n)}}const r=new t(1,"x");console.log(JSON.stringify(r));
