//! Serves a folder to this machine alone.

use std::fs::File;
use std::path::{Component, Path};

use anyhow::{Result, anyhow};
use tiny_http::{Header, Response, Server};

pub fn serve(folder: &Path, port: u16) -> Result<()> {
    let server = Server::http(("127.0.0.1", port))
        .map_err(|error| anyhow!("port {port} cannot be used ({error}); choose another with --port"))?;
    println!("Serving http://{}/ (Ctrl+C stops it)", server.server_addr());
    for request in server.incoming_requests() {
        let response = find(folder, request.url())
            .map_or_else(|| Response::from_string("Not found").with_status_code(404).boxed(), Response::boxed);
        // A browser that has hung up is no reason to stop.
        _ = request.respond(response);
    }
    Ok(())
}

fn find(folder: &Path, url: &str) -> Option<Response<File>> {
    let relative = Path::new(url.split('?').next()?.trim_start_matches('/'));
    let mut path =
        relative.components().all(|part| matches!(part, Component::Normal(_))).then(|| folder.join(relative))?;
    if path.is_dir() {
        path.push("index.html");
    }
    let content_type =
        Header::from_bytes("Content-Type", mime_guess::from_path(&path).first_or_text_plain().as_ref()).ok()?;
    Some(Response::from_file(File::open(path).ok()?).with_header(content_type))
}
