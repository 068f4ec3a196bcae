//! A table reads the same however it was saved, and what cannot be read is refused by line and value.

use proptest::prelude::*;

use super::{
    number::{self, Mark, ParsedNumber},
    *,
};
use crate::ErrorKind;

const POINTS: &str = "id,x,y,z,anchored\n0,1250.5,0,-2.25,1\n1,1.125,2,0,0\n2,0,4,1,0\n";
const BARS: &str = "id,a,b,rest_length\n0,0,1,2.5\n1,1,2,\n2,2,0,4\n";

type Plain = (Vec<([f64; 3], bool)>, Vec<([u32; 2], Option<f32>)>);

fn load(points: &str, bars: &str) -> Result<Frame> {
    let mut files = Files::in_memory();
    files.insert("points.csv", points.as_bytes());
    files.insert("bars.csv", bars.as_bytes());
    read("points.csv".as_ref(), "bars.csv".as_ref(), &Scene::default(), &files)
}

fn plain(points: &str, bars: &str) -> Plain {
    let frame = load(points, bars).unwrap_or_else(|error| panic!("{error}\n{points}\n{bars}"));
    let joints = frame.joints.iter().map(|joint| (joint.at.to_array(), joint.anchored)).collect();
    (joints, frame.members.iter().map(|member| (member.ends, member.rest)).collect())
}

fn expected() -> Plain {
    (
        vec![([1250.5, 0.0, -2.25], true), ([1.125, 2.0, 0.0], false), ([0.0, 4.0, 1.0], false)],
        vec![([0, 1], Some(2.5)), ([1, 2], None), ([2, 0], Some(4.0))],
    )
}

#[track_caller]
fn assert_refused(points: &str, bars: &str, naming: &[&str]) {
    let Err(error) = load(points, bars) else { panic!("read without complaint:\n{points}\n{bars}") };
    assert_eq!(error.kind(), ErrorKind::Input);
    for part in naming {
        assert!(error.to_string().contains(part), "{part:?} is not in: {error}");
    }
}

fn each_line(text: &str, change: impl Fn(&str) -> String) -> String {
    text.lines().map(|line| change(line) + "\n").collect()
}

#[test]
fn every_layout_reads_the_same() {
    let ways: &[fn(&str) -> String] = &[
        |text| text.to_owned(),
        |text| text.replace(',', ";"),
        |text| text.replace(',', ";").replace('.', ","),
        |text| text.replace(',', "\t").replace('.', ","),
        |text| text.replace(',', "   "),
        |text| text.replace(',', ", "),
        |text| text.replace('\n', "\r"),
        |text| text.trim_end().to_owned(),
        |text| text.to_uppercase().replace('\n', "\n \n,,,\n"),
        |text| format!("\u{feff}{}\u{1a}", text.replace('\n', "\r\n")),
        |text| format!("sep=,\nBars from a to b, by \"me\n# Exported today\n\n{text}# The end\n"),
        |text| format!("```csv\n{text}```\n"),
        |text| format!("# {text}"),
        |text| format!("{text}Total,1,2,3\n"),
        |text| text.replacen('\n', "\n,-,-,m\n", 1),
        |text| each_line(text, |line| format!("{line},")),
        |text| each_line(text, |line| format!("\"{}\"", line.replace(',', "\";\"").replace('.', ","))),
        |text| each_line(text, |line| line.rsplit(',').collect::<Vec<_>>().join(",")),
        |text| each_line(text, |line| format!("| {} |", line.replace(',', " | "))).replacen('\n', "\n|---|---|\n", 1),
    ];
    for way in ways {
        assert_eq!(plain(&way(POINTS), &way(BARS)), expected(), "{}", way(POINTS));
    }
}

#[test]
fn every_spelling_of_the_values_reads_the_same() {
    for points in [
        "id,x,y,z,anchored\n0.0,\"1,250.5\",0,(2.25),TRUE\n1.0,1.125,2E+00,0,FALSE\n2.0,0,４,+1,\n",
        "id;x;y;z;anchored\n0;1.250,5;0;2,25-;WAHR\n1;1,125;2;0;FALSCH\n2;0;4;1;FALSCH\n",
        "id;x;y;z;anchored\n00;1\u{a0}250,5;0;−2,25;x\n01;1,125;2;0;\n02;0;4;1;\n",
        "Node,X (mm),y_m,Z [m],Fixed?\n0,1250500,0,-2.25,yes\n1,1125,200 cm,0,no\n2,0,4m,1,no\n",
        "id,x,y,z,anchored\n,mm,m,m,\n0,1250500,0,-2.25,1\n1,1125,2,0,0\n2,0,4,1,0\n",
    ] {
        assert_eq!(plain(points, BARS), expected(), "{points}");
    }
}

#[test]
fn numbered_rows_go_in_id_order_and_named_ones_in_row_order() {
    let shuffled = "id,x,y,z,anchored\n100,0,4,1,0\n-3,1250.5,0,-2.25,1\n9.5,1.125,2,0,0\n";
    assert_eq!(plain(shuffled, "id,a,b,rest\n10,100,-3,4\n9,9.5,100,\n8,-3,9.50,2.5\n"), expected());
    let named = "id,x,y,z,anchored\nfoot,1250.5,0,-2.25,1\n7,1.125,2,0,0\nApex,0,4,1,0\n";
    assert_eq!(plain(named, "id,a,b,rest\nz,foot,7,2.5\ny,7,apex,\nx,Apex,foot,4\n"), expected());
    assert_eq!(plain(POINTS, "from,to,Rest Length\n0,1,2.5\n1,2\n2,0,4\n"), expected());
}

#[test]
fn the_other_numbers_settle_what_a_separator_means() {
    let first_x = |rows: &str| plain(&format!("id;x;y;z;anchored\n{rows}"), "a,b\n0,1\n").0[0].0[0];
    assert_eq!(first_x("0;1.250;0;0;1\n1;0;0,5;0;0\n"), 1250.0);
    assert_eq!(first_x("0;1.250;0;0;1\n1;0;0.5;0;0\n"), 1.25);
    assert_eq!(first_x("0;1,250;0;0;1\n1;0;0.5;0;0\n"), 1250.0);
    assert_eq!(first_x("0;1,250;0;0;1\n1;0;5;0;0\n"), 1.25);
    assert_refused("id;x;y;z;anchored\n0;1.250;0;0;1\n1;0;5;0;0\n", BARS, &["line 2", "1.25 or 1250"]);
    assert_refused("id\tx\ty\tz\tanchored\n0\t1,250\t0\t0\t1\n", BARS, &["line 2", "ambiguous"]);
}

#[test]
fn bad_cells_are_refused_by_file_line_and_value() {
    for bad in ["NaN", "inf", "1e999", "2e7", "n/a", "#DIV/0!", "about 14", "1.2.3", "3 kg"] {
        for line_end in ["\n", "\r\n", "\r"] {
            let points = format!("Title\n\n{}", POINTS.replace("\n1,1.125", &format!("\n\n1,{bad}")));
            assert_refused(&points.replace('\n', line_end), BARS, &["points.csv", "line 6", "column x", bad]);
        }
    }
    assert_refused(&POINTS.replace("1.125", ""), BARS, &["line 3", "empty"]);
    assert_refused(&POINTS.replace("-2.25,1", "-2.25,2"), BARS, &["line 2", "anchored", "`2`"]);
    assert_refused(&POINTS.replace("\n1,", "\n#REF!,"), BARS, &["line 3", "#REF!"]);
    assert_refused(POINTS, &BARS.replace("2.5", "-1"), &["bars.csv", "line 2", "rest_length", "`-1`"]);
}

#[test]
fn bad_rows_and_headers_are_refused() {
    assert_refused(&POINTS.replace("\n2,", "\n0.0,"), BARS, &["line 4", "id 0", "line 2"]);
    assert_refused(POINTS, "id,a,b\n5,0,1\n5,1,2\n", &["bars.csv", "line 3", "id 5"]);
    assert_refused(POINTS, "id,a,b\n0,0,77\n", &["bars.csv", "line 2", "`77`", "0 to 2"]);
    assert_refused(POINTS, "id,a,b\n0,1,1\n", &["line 2", "two points"]);
    assert_refused(&POINTS.replace('.', ","), BARS, &["line 2", "decimal marks"]);
    assert_refused(&POINTS[..POINTS.len() - 3], BARS, &["line 4", "4 cells"]);
    assert_refused(POINTS, "a,b,note\n0,1,\"open\n1,2,\n", &["line 2", "never closed"]);
    assert_refused(&POINTS.replace("anchored", "anchord"), BARS, &["line 1", "`anchored`", "`anchord`"]);
    assert_refused(&POINTS.replace("anchored", "anchored,X"), BARS, &["two columns", "`x`"]);
    assert_refused(&POINTS.replace(",x,", ",x (px),"), BARS, &["`px`", "mm"]);
    assert_refused(POINTS, "0,0,1\n", &["id,a,b"]);
    assert_refused(POINTS, "id,a,b\n", &["no rows"]);
    assert_refused("", BARS, &["empty"]);
}

#[test]
fn an_unknown_column_is_ignored_with_a_warning() {
    let frame = load(POINTS, "id,a,b,thicknes\n0,0,1,0.5\n").unwrap();
    assert_eq!(frame.members[0].thickness, None);
    assert!(matches!(&frame.warnings[..], [only] if only.contains("`thicknes`") && only.contains("`thickness`")));
    assert_eq!(load(POINTS, "id,a,b,Thickness (cm)\n0,0,1,50\n").unwrap().members[0].thickness, Some(0.5));
}

fn named_points([first, second, third]: [&str; 3]) -> String {
    format!("id,x,y,z,anchored\n{first},0,0,0,1\n{second},2,0,0,1\n{third},1,3,0,0\n")
}

#[test]
fn names_that_look_like_headings_units_or_equal_numbers_are_names() {
    for names @ [first, second, third] in [
        ["a", "c", "b"],
        ["unit1", "unit2", "unit3"],
        ["1.1", "1.2", "1.10"],
        ["1E1", "2E1", "10"],
        ["2.5", "2.50", "2.500"],
    ] {
        let frame = load(&named_points(names), &format!("a,b\n{first},{third}\n{second},{third}\n")).unwrap();
        let ends = Vec::from_iter(frame.members.iter().map(|member| member.ends.map(|end| frame.at(end).x)));
        assert_eq!((ends, frame.warnings), (vec![[0.0, 1.0], [2.0, 1.0]], vec![]), "{names:?}");
    }
}

#[test]
fn no_row_that_could_be_a_bar_goes_unmentioned() {
    for (bars, naming) in [
        ("id,a,b\nB1,c,b\n#2,a,b\n", "line 3 is ignored as a comment"),
        ("note,a,b\n,c,b\n// spare,a,b\n", "line 3 is ignored as a comment"),
        ("id,a,b\nB1,c,b\nid,a,b\n", "line 3 is ignored as the header"),
        ("B0,a,c\nid,a,b\nB1,c,b\n", "line 1 is ignored, being above"),
        ("id,a,b\nB1,c,b\nSum,a,b\n", "line 3 is ignored as a row of totals"),
        ("a,b,note\nc,b,\"2 by\na,c,4\"\n", "line 2 is joined"),
        (&format!("id,a,b\nB1,c,b\n{}", "#2,a,b\n".repeat(30)), "lines 3, 4, 5, 6, 7 and 25 more"),
    ] {
        let frame = load(&named_points(["a", "b", "c"]), bars).unwrap();
        assert!(frame.members.len() == 1 && frame.warnings.concat().contains(naming), "{bars}{:?}", frame.warnings);
    }
    assert!(
        load(POINTS, &format!("# Bars, by floor, as built\n{BARS}# More, some day, maybe\n"))
            .unwrap()
            .warnings
            .is_empty()
    );
}

#[test]
fn what_verlet_cannot_use_and_what_is_too_tall_get_a_warning() {
    let warnings = |points: &str, bars| load(points, bars).unwrap().warnings.concat();
    assert!(warnings(POINTS, "a,b,material\n0,1,steel\n").contains("\"physical\""));
    assert!(warnings(POINTS, "a,b,strength\n0,1,5\n").contains("strengths"));
    assert!(warnings(POINTS, "a,b,material\n0,1,steal\n").contains("did you mean `steel`"));
    assert!(warnings(&POINTS.replace(",4,", ",4000,"), BARS).contains("(mm)"));
}

proptest! {
    #![proptest_config(ProptestConfig {
        rng_seed: proptest::test_runner::RngSeed::Fixed(1),
        failure_persistence: None,
        ..ProptestConfig::default()
    })]

    #[test]
    fn a_decimal_comma_gives_the_very_same_number(value in -1e7..1e7f64, decimals in 4..17usize) {
        let text = format!("{value:.decimals$}");
        let wanted = ParsedNumber::Sure(text.parse().unwrap(), Some(Mark::Comma));
        prop_assert_eq!(number::read(&text.replace('.', ",")), Some(wanted));
    }

    #[test]
    fn a_damaged_table_is_refused_or_sound(at in 0..POINTS.len(), damage in "[-0-9.,;\"#()eé−\r\n\t ]{1,4}") {
        let points = format!("{}{damage}{}", &POINTS[..at], &POINTS[at + 1..]);
        match load(&points, BARS) {
            Ok(frame) => {
                prop_assert!(frame.joints.iter().all(|joint| joint.at.is_finite()));
                prop_assert!(frame.members.iter().flat_map(|m| m.ends).all(|end| (end as usize) < frame.joints.len()));
            }
            Err(error) => prop_assert!(error.to_string().contains(".csv: line ")),
        }
    }
}
