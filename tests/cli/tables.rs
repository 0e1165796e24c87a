//! `convert`, fields, and the formats that are tables.

use super::*;

const MIXED: &str = "id,Puzzle,rating\na,$P,7.2\nb,$A,\nc,$C,-1\nd,short,=A1\n";

#[test]
fn convert_gives_the_puzzle_by_default() {
    run("convert", MIXED).gives(3, "$P\n$A\n$C\ninvalid\n");
    run("convert --blank 0", "[\"$E\"]").gives(0, &format!("{}\n", "0".repeat(81)));
}

#[test]
fn each_field_has_its_value() {
    let fields = "convert --fields file,line,id,status,count,clues,solution,in.3 --format";
    run(&format!("{fields} csv"), MIXED).says("1 unsolvable, 1 multiple").gives(
        3,
        "file,line,id,status,count,clues,solution,in.3\n\
         <stdin>,2,a,unique,1,21,$S,7.2\n\
         <stdin>,3,b,multiple,2,28,,\n\
         <stdin>,4,c,unsolvable,0,22,,-1\n\
         <stdin>,5,d,invalid,,,,'=A1\n",
    );
    run("convert --fields count,solution,id --limit 1 --format jsonl", "id,puzzle\n\"\"\"\",$A")
        .gives(0, "{\"count\":1,\"solution\":null,\"id\":\"\\\"\"}\n");
    run("convert --fields id,clues", "id,puzzle\n\"a\tb\",$P").gives(0, "a\\tb\t21\n");
}

#[test]
fn the_inputs_own_fields_are_joined_by_name() {
    let desk = Desk::new();
    desk.save("a", "puzzle;level\n$P;1\n")
        .save("b", "{\"quiz\":\"$P\"}\n{\"quiz\":\"$P\",\"Level\":[2]}\n");
    desk.run("convert a b --fields puzzle,* --format tsv", "")
        .gives(0, "puzzle\tin.puzzle\tlevel\tquiz\n$P\t$P\t1\t\n$P\t\t\t$P\n$P\t\t[2]\t$P\n");
    desk.run("convert a b --fields nope", "").gives(2, "").fails("no input has a column \"nope\"");
}

#[test]
fn a_lone_empty_field_is_not_an_empty_line() {
    run("convert --fields solution --format csv", "$A\n").gives(0, "solution\n\"\"\n");
}

#[test]
fn a_table_has_the_puzzle_and_the_commands_answer() {
    run("solve --format csv", "$P\n$C\n").gives(1, "puzzle,solved\n$P,$S\n$C,unsolvable\n");
    run("count --format tsv --limit 2", "$P\n$A\n").gives(0, "puzzle\tcount\n$P\t1\n$A\t2+\n");
    run("verify --format csv", "$P,$S\n").gives(0, "puzzle,verdict\n$P,ok\n");
    run("solve --format csv", "").gives(0, "puzzle,solved\n");
}

#[test]
fn a_name_chooses_text_formats_only_where_that_changes_no_old_output() {
    let desk = Desk::new();
    desk.run("solve -o out.csv", "$P").gives(0, "").says("--format csv");
    assert_eq!(desk.read("out.csv"), fill("$S\n"));
    desk.run("generate -n 1 --seed 2 -o out.jsonl", "").says("--format jsonl");
    assert_eq!(desk.read("out.jsonl"), MINIMAL[..82]);
    desk.run("convert -o out.CSV", "$P").gives(0, "");
    assert_eq!(desk.read("out.CSV"), fill("puzzle\n$P\n"));
    desk.run("filter --keep unique -o out.parquet", "$P").fails("ninefold convert");
    desk.run("solve -o out.npy.gz", "$P").fails("only text is compressed");
}

#[test]
fn a_name_compresses() {
    let desk = Desk::new();
    for name in ["train.csv.gz", "train.csv.zst", "train.csv.xz"] {
        desk.run(&format!("generate -n 2000 --seed 2 --fields puzzle,solution -o {name}"), "");
        assert!(fs::metadata(desk.path(name)).unwrap().len() < 200_000);
        desk.run(&format!("verify {name}"), "").gives(0, &"ok\n".repeat(2000)).says("\"solution\"");
        desk.run(&format!("solve -o {name}"), "").gives(0, "");
        assert!(fs::metadata(desk.path(name)).unwrap().len() > 0);
        desk.run(&format!("solve {name}"), "").gives(0, "");
    }
    let gzip = "solve --format append -o out.gz";
    desk.run(gzip, MINIMAL).gives(0, "");
    let unpacked = Command::new("gzip").arg("-dc").arg(desk.path("out.gz")).ok().unwrap().stdout;
    assert!(unpacked == run("solve --format append", MINIMAL).out.as_bytes());
}
