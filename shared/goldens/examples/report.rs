//! WebAssembly has nowhere to print to, so this leaves the files in its memory, between two marks.

fn main() {
    let files = serde_json::to_string(&pulsegrid_goldens::files()).unwrap();
    std::hint::black_box(["report<", &files, ">report"].concat().leak());
}
