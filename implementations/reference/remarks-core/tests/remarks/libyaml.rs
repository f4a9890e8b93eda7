//! Reads remarks with a port of libyaml, which shares no code with the scanner or with the crate behind it.

use crate::model::{Location, Remark};
use libyaml_safer::{Document, Node, NodeData, Parser};

pub fn read(input: &[u8]) -> Vec<Remark> {
    let mut parser = Parser::new();
    parser.set_input(input);
    let documents = std::iter::repeat_with(|| Document::load(&mut parser).expect("valid YAML"));
    documents.map_while(|document| Some(Tree(&document, document.nodes.first()?).remark())).collect()
}

#[derive(Clone, Copy)]
struct Tree<'d>(&'d Document, &'d Node);

impl Tree<'_> {
    fn child(self, index: i32) -> Self {
        Self(self.0, self.0.get_node(index).unwrap())
    }

    fn text(self) -> String {
        let NodeData::Scalar { value, .. } = &self.1.data else { panic!("not a scalar") };
        value.clone()
    }

    fn items(self) -> Vec<Self> {
        let NodeData::Sequence { items, .. } = &self.1.data else { panic!("not a sequence") };
        items.iter().map(|&item| self.child(item)).collect()
    }

    fn entries(self) -> impl Iterator<Item = (String, Self)> {
        let NodeData::Mapping { pairs, .. } = &self.1.data else { panic!("not a mapping") };
        pairs.iter().map(move |pair| (self.child(pair.key).text(), self.child(pair.value)))
    }

    fn get(self, key: &str) -> Option<Self> {
        self.entries().find(|entry| entry.0 == key).map(|entry| entry.1)
    }

    fn field(self, key: &str) -> String {
        self.get(key).unwrap().text()
    }

    fn location(self) -> Option<Location> {
        let at = self.get("DebugLoc")?;
        Some((at.field("File"), at.field("Line").parse().unwrap(), at.field("Column").parse().unwrap()))
    }

    fn remark(self) -> Remark {
        let arguments = self.get("Args").into_iter().flat_map(Self::items).map(|argument| {
            let (key, value) = argument.entries().find(|entry| entry.0 != "DebugLoc").unwrap();
            (key, value.text(), argument.location())
        });
        Remark {
            tag: self.1.tag.clone().unwrap(),
            pass: self.field("Pass"),
            name: self.field("Name"),
            function: self.field("Function"),
            location: self.location(),
            hotness: self.get("Hotness").map_or(0, |hotness| hotness.text().parse().unwrap()),
            arguments: arguments.collect(),
        }
    }
}
