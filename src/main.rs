fn main(){ let t=std::fs::read_to_string(std::env::args().last().unwrap()).unwrap(); match phiscope::ir::parse(&t){Ok(m)=>print!("{m}"),Err(e)=>{eprintln!("{e}");std::process::exit(1)}}}
