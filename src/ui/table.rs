//! The pass's own table, such as `DuplicateMap`.

use yew::prelude::*;

use super::caption::SceneProps;
use super::parts::{scroll_to, sentence};
use crate::scene::CellView;
use crate::scene::draw::hue_class;

fn cell(CellView { content, hue, is_new }: &CellView) -> Html {
    let class = if content.is_empty() { classes!("empty") } else { classes!(hue_class(*hue), is_new.then_some("new")) };
    html! { <td {class}>{ sentence(content) }</td> }
}

#[component]
pub fn PassTable(SceneProps { scene }: &SceneProps) -> Html {
    let frame = use_node_ref();
    use_effect_with((frame.clone(), scene.clone()), |(frame, _)| scroll_to(frame, ".new"));
    let Some(table) = &scene.table else { return Html::default() };
    html! {
        <section class="table">
            <h2>{ table.title }</h2>
            <p>{ table.about }</p>
            <div ref={frame}>
                <table>
                    <tr>
                        <td>{ table.corner }</td>
                        for heading in &table.columns { <th scope="col">{ sentence(heading) }</th> }
                    </tr>
                    for (heading, cells) in &table.rows {
                        <tr><th scope="row">{ sentence(heading) }</th>{ for cells.iter().map(cell) }</tr>
                    }
                </table>
            </div>
        </section>
    }
}
